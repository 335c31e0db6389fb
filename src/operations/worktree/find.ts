import { holdsWorktree } from "../../core/worktree.ts";
import type { Context } from "../operation.ts";
import { assertMayDrive, resolveSession } from "../resolve.ts";
import { ensureWatcher } from "../revive.ts";
import { followThrough } from "./after-rest.ts";
import { Job } from "./job.ts";

/** The session meant. A worktree outlives its session, so with none named and none live, the only worktree will do. */
export async function findJob(context: Context, ref: string | undefined, { toLook = false } = {}): Promise<Job> {
  const { store, caller } = context;
  const unnamed = ref === undefined && !caller.defaultSessionId && store.sessions.live().length === 0;
  const [only, other] = unnamed ? store.sessions.withWorktrees().filter(({ worktree }) => holdsWorktree(worktree)) : [];
  const session = only && !other ? only : resolveSession(context, ref);
  if (!toLook) assertMayDrive(context, session);
  const job = new Job(context, await ensureWatcher(context, session));
  // A command that comes just after a finish must do what it would do a second later.
  if (!toLook) await followThrough(job);
  return job;
}
