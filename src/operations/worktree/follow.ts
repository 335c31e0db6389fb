import { existsSync } from "node:fs";
import * as z from "zod/mini";
import { optional } from "../../core/schema.ts";
import { awaitsDecision, holdsWorktree, nextPullRequestCheck } from "../../core/worktree.ts";
import { withCaller } from "../context.ts";
import { defineOperation } from "../operation.ts";
import { followLock, followThrough } from "./after-rest.ts";
import type { Job } from "./job.ts";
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

/** Looks at an open pull request when that is due, and clears a worktree that was never used. */
async function upkeep(job: Job): Promise<void> {
  const { settings } = job.context;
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
