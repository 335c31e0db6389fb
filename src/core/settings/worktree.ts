import * as z from "zod/mini";
import { defaulted, optional } from "../schema.ts";
import { WORKTREE_STRATEGIES } from "../worktree.ts";

export const worktreeSettings = () => ({
  defaultWorktreeStrategy: defaulted(
    "Whether launches get a worktree, and what follows when the agent has finished.",
    z.enum(WORKTREE_STRATEGIES),
    "delegate",
  ),
  worktreeDir: optional(
    "Where worktrees go. A relative path starts at the repository. Unset, it is `.worktrees`.",
    z.string().check(z.minLength(1)),
  ),
  worktreeSetupTimeoutSec: defaulted(
    "How long a repository's worktree set-up script may run.",
    z.number().check(z.positive()),
    300,
  ),
  mergeMethod: defaulted("How merges that name no method land.", z.enum(["merge", "squash"]), "merge"),
  pullRequestPollSec: defaulted(
    "How often GitHub is asked about an open pull request.",
    z.number().check(z.positive()),
    120,
  ),
});
