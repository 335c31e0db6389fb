import { line } from "../../core/document.ts";
import { reportError } from "../../core/errors.ts";
import { isLive } from "../../core/session.ts";
import { drivesItself } from "../../core/unattended.ts";
import { holdsWorktree } from "../../core/worktree.ts";
import { unfollowedRest } from "../../watcher/duties/worktree.ts";
import { carriesDroppedCommits, readChanges } from "../../worktree/changes.ts";
import { named } from "../../worktree/wording.ts";
import { withCaller } from "../context.ts";
import { isBusy, Job } from "./job.ts";
import { mergeWork } from "./merging.ts";
import { delegates, offer } from "./offer.ts";
import { publishWork } from "./publishing.ts";
import { reportKept, tidy } from "./tidy.ts";

export function followLock({ id }: Job): string {
  return `follow-${id}`;
}

/** Acts on a finish, suspension or end that has not been acted on. Whoever sets this off has decided nothing. */
export async function followThrough(asked: Job): Promise<void> {
  const { store } = asked.context;
  if (!unfollowedRest(store, asked.session)) return;
  const job = new Job(withCaller(asked.context, { role: "paneward", callId: undefined }), asked.session);
  await store.locks.holding(followLock(job), async () => {
    const rest = unfollowedRest(store, job.session);
    if (!rest) return;
    await afterRest(job).catch((error) => reportTrouble(job, error));
    job.update({ followed: rest });
  });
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
  // Changes that came after the finish, or before the task, are not the agent's, so nothing lands them by itself.
  const ownWork = succeeded && !(await carriesDroppedCommits(survey, changes));
  const automatic = ownWork && finish.seq > followed && !postponed && !conflict?.unmarked;
  if (automatic && strategy === "auto-merge" && !open) return { route: "merge", changes: changes.id };
  if (automatic && strategy === "auto-pr" && pr?.state !== "closed") return { route: "pr", changes: changes.id };
  const intro = [
    ...(succeeded ? [] : [line(`${job.name} did not finish its task, so this work may be incomplete.`, "attention")]),
    ...(conflict ? [line(`${job.name} has worked on the conflicts in ${named(conflict.files)}.`)] : []),
  ];
  await offer(job, survey, changes, { intro, delegate: ownWork && delegates(session) });
  return undefined;
}

function reportTrouble(job: Job, error: unknown): void {
  const { message, hint = "" } = reportError(error);
  const text = `The worktree of ${job.name} could not be followed through. ${message} ${hint}`.trim();
  job.report({ blocks: [line(text, "bad")], data: { kind: "trouble" } });
}
