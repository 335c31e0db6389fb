import { existsSync } from "node:fs";
import * as z from "zod/mini";
import { optional } from "../../core/schema.ts";
import { isLive } from "../../core/session.ts";
import { awaitsDecision, holdsWorktree, nextPullRequestCheck } from "../../core/worktree.ts";
import { withCaller } from "../context.ts";
import { defineOperation } from "../operation.ts";
import { followLock, followThrough } from "./after-rest.ts";
import type { Job, WorktreeSession } from "./job.ts";
import { jobsFor, refresh } from "./listing.ts";
import { reportKept, tidy } from "./tidy.ts";
import { watchPullRequest } from "./watch-pr.ts";

/** Time for a person to carry on by hand in the worktree of a session that they stopped. */
const UNUSED_GRACE_MS = 3_600_000;

export default defineOperation({
  input: z.strictObject({ session: optional("Without it, every worktree is followed through.", z.string()) }),
  output: z.object({}),
  examples: [],
  async run({ session }, context) {
    const jobs = jobsFor(withCaller(context, { role: "paneward" }), session);
    for (const job of jobs.filter(({ repo }) => session !== undefined || existsSync(repo.folder))) {
      // The tick leaves a worktree to the errand that is at it, which may be running long checks.
      if (session === undefined && context.store.locks.isHeld(followLock(job))) continue;
      await followThrough(job);
      await upkeep(job);
    }
    // What was merged by hand needs no reminder.
    if (session === undefined) await refresh(jobs.filter(({ worktree }) => awaitsDecision(worktree)));
    return {};
  },
  present: () => [],
});

/** Looks at an open pull request when that is due, and clears a worktree that is spent. */
async function upkeep(job: Job): Promise<void> {
  const isDue = (): boolean => {
    const next = nextPullRequestCheck(job.worktree, job.context.settings.pullRequestPollSec);
    return next !== undefined && next <= Date.now();
  };
  if (!isDue() && !isSpent(job.session)) return;
  await job
    .exclusively(async () => {
      const { pr } = job.worktree;
      if (pr && isDue()) await watchPullRequest(job, pr);
      else if (isSpent(job.session)) reportKept(job, await tidy(job));
    })
    .catch((error) => console.error(error));
}

/** Its work landed while something still used the folder, or it never held any. */
function isSpent(session: WorktreeSession): boolean {
  const { state, crashed, updatedAt, worktree } = session;
  if (!holdsWorktree(worktree) || isLive(session)) return false;
  if (worktree.landed && worktree.state === "merged") return true;
  return state === "ended" && !crashed && worktree.state === "no change" && updatedAt + UNUSED_GRACE_MS < Date.now();
}
