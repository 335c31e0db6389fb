import { existsSync } from "node:fs";
import * as z from "zod/mini";
import { line } from "../../core/document.ts";
import { reportError } from "../../core/errors.ts";
import { optional } from "../../core/schema.ts";
import { isLive } from "../../core/session.ts";
import { drivesItself } from "../../core/unattended.ts";
import { awaitsDecision, holdsWorktree, nextPullRequestCheck, RESTING_EVENTS } from "../../core/worktree.ts";
import { readChanges } from "../../worktree/changes.ts";
import { named } from "../../worktree/wording.ts";
import { withCaller } from "../context.ts";
import { defineOperation } from "../operation.ts";
import { isBusy, type Job } from "./job.ts";
import { jobsFor, refresh } from "./listing.ts";
import { mergeWork } from "./merging.ts";
import { delegates, offer } from "./offer.ts";
import { publishWork } from "./publishing.ts";
import { reportKept, tidy } from "./tidy.ts";
import { watchPullRequest } from "./watch-pr.ts";

/** Time for a person to carry on by hand in the worktree of a session that they stopped. */
const UNUSED_GRACE_MS = 3_600_000;

export default defineOperation({
  input: z.strictObject({ session: optional("Without it, every worktree is followed through.", z.string()) }),
  output: z.object({}),
  examples: [],
  async run({ session }, context) {
    // Whoever set off the tick has decided nothing.
    const jobs = jobsFor(withCaller(context, { role: "paneward" }), session);
    for (const job of jobs.filter(({ repo }) => session !== undefined || existsSync(repo.folder))) {
      const lock = `follow-${job.id}`;
      // The tick leaves a worktree to the errand that is at it, which may be running long checks.
      if (session === undefined && context.store.locks.isHeld(lock)) continue;
      await context.store.locks.holding(lock, () => followThrough(job));
    }
    // What was merged by hand needs no reminder.
    if (session === undefined) await refresh(jobs.filter(({ worktree }) => awaitsDecision(worktree)));
    return {};
  },
  present: () => [],
});

async function followThrough(job: Job): Promise<void> {
  const { store, settings } = job.context;
  const rest = store.journal.tail({
    sessionId: job.id,
    types: [...RESTING_EVENTS],
    after: job.worktree.followed,
    limit: 1,
  })[0];
  if (rest) {
    if (holdsWorktree(job.worktree)) await afterRest(job).catch((error) => reportTrouble(job, error));
    job.update({ followed: rest.seq });
  }
  const isDue = (): boolean =>
    (nextPullRequestCheck(job.worktree, settings.pullRequestPollSec) ?? Number.POSITIVE_INFINITY) <= Date.now();
  const { state, crashed, updatedAt, worktree } = job.session;
  const isUnused =
    state === "ended" && !crashed && worktree.state === "no change" && updatedAt + UNUSED_GRACE_MS < Date.now();
  if (!holdsWorktree(worktree) || !(isDue() || isUnused)) return;
  await job
    .exclusively(async () => {
      const { pr } = job.worktree;
      if (pr && isDue()) await watchPullRequest(job, pr);
      else if (isUnused && holdsWorktree(job.worktree)) reportKept(job, await tidy(job));
    })
    .catch((error) => console.error(error));
}

/** What follows once the agent has finished, or its session has lost its pane. */
async function afterRest(job: Job): Promise<void> {
  const automatic = await job.exclusively(() => settleOrAsk(job));
  if (!automatic) return;
  const { changes, route } = automatic;
  const lastReport = (): number | undefined => job.context.store.journal.last(job.id, "worktree")?.seq;
  const before = lastReport();
  try {
    await (route === "merge" ? mergeWork(job, { changes }) : publishWork(job, { changes }));
  } catch (error) {
    // Most failures have asked the person by now, and a turn that got in the way will finish in its turn.
    if (lastReport() === before && !isBusy(job.session)) throw error;
  }
}

/** Returns what the strategy is to do by itself, if anything. */
async function settleOrAsk(job: Job): Promise<{ route: "merge" | "pr"; changes: string } | undefined> {
  const { journal, inbox } = job.context.store;
  const { session } = job;
  const { strategy, followed, landed, pr, conflict, askedAbout, postponed } = session.worktree;
  if (!holdsWorktree(session.worktree)) return undefined;
  const survey = await job.survey();
  const moreToCome =
    isBusy(session) ||
    drivesItself(session.unattended) ||
    (isLive(session) && inbox.open(job.id).some(({ intent }) => intent.kind === "message"));
  const state = await survey.state(moreToCome);
  if (moreToCome) return void job.update({ state });

  const [last] = journal.tail({ sessionId: job.id, types: ["finished", "user"], limit: 1 });
  const finish = last?.type === "finished" ? last : undefined;
  if (!(await survey.hasWork())) {
    job.update({ state });
    if (landed && !isLive(session)) reportKept(job, await tidy(job));
    return undefined;
  }

  const changes = await readChanges(survey);
  const open = pr?.state === "open";
  const isNew = changes.id !== askedAbout && !(open && pr.pushed === changes.head && changes.uncommitted.length === 0);
  // Whoever interrupts a turn is about to say more.
  const interrupted = finish?.outcome === "interrupted" && !finish.reason && isLive(session);
  if (!isNew || interrupted || (strategy === "manual" && !conflict)) return void job.update({ state });

  const succeeded = finish?.outcome === "completed";
  // Changes that came after the finish are not the agent's, so nothing lands them by itself.
  const automatic = succeeded && finish.seq > followed && !postponed;
  if (automatic && strategy === "auto-merge" && !open) return { route: "merge", changes: changes.id };
  if (automatic && strategy === "auto-pr" && pr?.state !== "closed") return { route: "pr", changes: changes.id };
  const intro = [
    ...(succeeded ? [] : [line(`${job.name} did not finish its task, so this work may be incomplete.`, "attention")]),
    ...(conflict ? [line(`${job.name} has worked on the conflicts in ${named(conflict.files)}.`)] : []),
  ];
  await offer(job, survey, changes, { intro, delegate: succeeded && delegates(session) });
  return undefined;
}

function reportTrouble(job: Job, error: unknown): void {
  const { message, hint = "" } = reportError(error);
  const text = `The worktree of ${job.name} could not be followed through. ${message} ${hint}`.trim();
  job.report({ blocks: [line(text, "bad")], data: { kind: "trouble" } });
}
