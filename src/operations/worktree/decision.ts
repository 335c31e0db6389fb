import * as z from "zod/mini";
import { line } from "../../core/document.ts";
import { PanewardError, reportError } from "../../core/errors.ts";
import { optional } from "../../core/schema.ts";
import { oneLine } from "../../core/text.ts";
import { fullDiskAdvice } from "../../system/disk.ts";
import { namedBase } from "../../worktree/base.ts";
import { type Changes, changesId, readChanges } from "../../worktree/changes.ts";
import { commitLeftovers, Fixable } from "../../worktree/commit.ts";
import { allows, isPersonsDecision, type Route } from "../../worktree/policy.ts";
import type { Survey } from "../../worktree/survey.ts";
import { isBusy, type Job } from "./job.ts";
import { offer } from "./offer.ts";
import { actorOf, policyOf, requireRight } from "./rights.ts";
import { statText, summaryOf, totalsOf } from "./summary.ts";

export const changesField = optional(
  "The id of the changes that you saw. If they have moved since, nothing is done and you are asked again.",
  z.string(),
);
export const summaryField = optional("One or two lines on what the changes do, shown with the outcome.", z.string());

/** What a decision is carried out on. */
export interface Decided {
  survey: Survey;
  changes: Changes;
}

/**
 * Carries out a merge or a pull request, if this caller may decide so and the changes are the ones they saw.
 * When it fails, the person gets the buttons again.
 */
export function decide<T>(
  job: Job,
  route: Route,
  pinned: string | undefined,
  carryOut: (decided: Decided) => Promise<T>,
): Promise<T> {
  const { context, repo } = job;
  const actor = actorOf(context);
  return job.exclusively(async () => {
    const survey = await job.survey();
    const policy = policyOf(context, repo.folder);
    if (actor === "person" || (actor === "orchestrator" && !allows(policy, route, "person"))) {
      requireRight(context, repo.folder, route, actor);
    }
    requireRest(job);
    const changes = await readChanges(survey);
    if (actor === "orchestrator" && (isPersonsDecision(survey.worktree) || !allows(policy, route, actor))) {
      await leaveToPerson(job, { survey, changes }, route === "merge" ? "merge these changes" : "open a pull request");
    }
    await requireSeen(
      job,
      { survey, changes },
      pinned ?? (actor === "strategy" ? undefined : survey.worktree.shown?.[actor]),
    );
    try {
      requireRight(context, repo.folder, route, actor);
      job.update({ failure: undefined });
      return await carryOut({ survey, changes });
    } catch (error) {
      throw await afterFailure(job, error);
    }
  });
}

function requireRest(job: Job): void {
  const busy = [job.session, ...job.occupants()].find(isBusy);
  if (!busy) return;
  throw new PanewardError(
    "refused",
    `${busy.name} ${busy.prompt ? "is waiting for an answer" : "is still working"}, so its changes are not final.`,
    `Let it finish (acc wait -s ${busy.name}), or stop it.`,
  );
}

/** Turns down a model's request, and puts it to the person. */
export async function leaveToPerson(job: Job, { survey, changes }: Decided, wish: string): Promise<never> {
  await offer(job, survey, changes, { intro: [line(`The orchestrator would like to ${wish}.`, "attention")] });
  throw new PanewardError(
    "refused",
    `Only the user may decide on the changes of ${job.name}. They have been asked, and nothing was done.`,
    "Do not try again, and do not do it with git.",
  );
}

/** Asks again if the changes are no longer those that were seen. */
export async function requireSeen(job: Job, { survey, changes }: Decided, seen: string | undefined): Promise<void> {
  if (seen === undefined || seen.trim().toLowerCase() === changes.id) return;
  const moved = `The changes of ${job.name} have moved since they were shown, so nothing was done.`;
  if (job.context.caller.role === "orchestrator") {
    throw new PanewardError("refused", moved, `Read them again, then decide: acc diff -s ${job.ref}`);
  }
  await offer(job, survey, changes);
  const summary = summaryOf(changes);
  throw new PanewardError(
    "refused",
    `${moved} They are now ${totalsOf(summary)}:\n${statText(summary)}`,
    `To go ahead with these, run it again with --changes ${changes.id}`,
  );
}

async function afterFailure(job: Job, error: unknown): Promise<unknown> {
  const { role } = job.context.caller;
  const { message, hint } = reportError(error);
  if (error instanceof Fixable) job.update({ failure: message });
  if (role !== "orchestrator" && job.worktree.removedAt === undefined) {
    const survey = await job.survey();
    const [first = "", ...rest] = message.split("\n");
    // A person has the reason as the answer to their command; a strategy has nobody to answer.
    const intro = [
      line(`${job.worktree.strategy} did not go through. ${first}`, "bad"),
      ...(rest.length > 0 ? [{ kind: "code", text: rest.join("\n") } as const] : []),
      ...(hint ? [line(hint, "muted")] : []),
    ];
    if (await survey.hasWork()) await offer(job, survey, await readChanges(survey), role === "person" ? {} : { intro });
  }
  if (!(error instanceof Fixable)) return error;
  return new PanewardError(
    "refused",
    message,
    fullDiskAdvice(job.worktree.path) ?? `To hand this to the agent: acc fix -s ${job.ref}`,
  );
}

/** The branch that the work is to land on. */
export async function targetOf(job: Job, asked: string | undefined): Promise<string> {
  const { base, branch } = job.worktree;
  const target = asked === undefined ? base : (await namedBase(job.repo, asked)).branch;
  if (target === null || target === branch) {
    throw new PanewardError("usage", `${job.name} has no base branch to land on.`, "Name one with --base");
  }
  if (target !== base && job.context.caller.role !== "person") {
    throw new PanewardError("refused", `Only a person may land ${job.name} on another branch than its base.`);
  }
  return target;
}

/** A line that says what the work is, for a commit or a pull request. */
export function subjectOf(job: Job, { commits }: Changes, summary?: string): string {
  const [only, other] = commits;
  return oneLine(summary?.trim().split("\n")[0] || (only && !other ? only.subject : taskOf(job)) || job.name, 72);
}

/** What the agent was asked for: its task, or once that has landed, the message that came next. */
function taskOf({ context, id, session }: Job): string {
  const { journal } = context.store;
  const reports = journal.read({ sessionId: id, types: ["worktree"] });
  const landed = reports.findLast((event) => event.type === "worktree" && /merged$/.test(String(event.data?.kind)));
  const [next] = landed ? journal.read({ sessionId: id, types: ["user"], after: landed.seq, limit: 1 }) : [];
  return next?.type === "user" ? next.text : session.title;
}

/** Commits what was left uncommitted, and returns the branch's tip. A button for these changes stays good. */
export async function seal(job: Job, { survey, changes }: Decided, message: string): Promise<string> {
  const tip = await commitLeftovers(survey, changes, message);
  if (tip !== changes.head)
    job.update({ alias: { id: changesId(tip, await job.repo.treeOf(tip)), knownAs: changes.id } });
  return tip;
}
