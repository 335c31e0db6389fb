import * as z from "zod/mini";
import { optional } from "../../core/schema.ts";
import { WORKTREE_STRATEGIES } from "../../core/worktree.ts";
import type { LaunchStep } from "../launch-step.ts";

export const worktreeFields = {
  worktree: optional(
    "Whether the agent gets a worktree and branch of its own, and what follows when it has finished.",
    z.enum(WORKTREE_STRATEGIES),
  ),
  base: optional("The local or remote branch to start from and land on. By default, the current one.", z.string()),
};

export const worktreeStep: LaunchStep<typeof worktreeFields> = {
  async run(session, input, context) {
    return (await import("./create.ts")).createWorktree(session, input, context);
  },
  async beforeResume(session, context) {
    if (session.worktree) await (await import("./restore.ts")).restoreForResume(session, context);
  },
};
