import { holdsWorktree } from "../../core/worktree.ts";
import type { Context } from "../operation.ts";
import { resolveSession } from "../resolve.ts";
import { Job } from "./job.ts";

/** The session meant. A worktree outlives its session, so with none named and none live, the only worktree will do. */
export async function findJob(context: Context, ref: string | undefined): Promise<Job> {
  const { store, caller } = context;
  const unnamed = ref === undefined && !caller.defaultSessionId && store.sessions.live().length === 0;
  const [only, other] = unnamed ? store.sessions.withWorktrees().filter(({ worktree }) => holdsWorktree(worktree)) : [];
  return new Job(context, await resolveSession(context, only && !other ? only.id : ref));
}
