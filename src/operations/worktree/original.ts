import { holdsWorktree, type Worktree } from "../../core/worktree.ts";
import { workAsCommit } from "../../worktree/recovery.ts";
import type { Context } from "../operation.ts";
import { Job } from "./job.ts";

/** The worktree that a forked conversation has worked in so far. */
export interface Original {
  name: string;
  worktree: Worktree;
  /** Its files as they are now, committed or not. */
  commit: string;
}

/** Undefined unless `top` is a session's worktree. */
export async function originalAt(context: Context, top: string): Promise<Original | undefined> {
  const session = context.store.sessions
    .withWorktrees()
    .find(({ worktree }) => holdsWorktree(worktree) && worktree.path === top);
  if (!session) return undefined;
  const job = new Job(context, session);
  return job.exclusively(async () => {
    const survey = await job.survey();
    const { worktree, tips } = survey;
    return { name: job.name, worktree, commit: (await workAsCommit(survey)) ?? tips[0] ?? worktree.start };
  });
}
