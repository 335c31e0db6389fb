import type { CatalogEntry } from "../operation.ts";

const group = "Worktrees";

export const worktreeVerbs: CatalogEntry[] = [
  {
    name: "diff",
    summary: "Show the commits, diffstat and patch of a session's worktree.",
    group,
    readOnly: true,
    load: () => import("../worktree/diff.ts"),
  },
  {
    name: "merge",
    summary: "Merge a session's work into its base branch.",
    group,
    load: () => import("../worktree/merge.ts"),
  },
  {
    name: "pr",
    summary: "Open a pull request for a session's work, or update the open one.",
    group,
    load: () => import("../worktree/pr.ts"),
  },
  {
    name: "fix",
    summary: "Hand the agent what failed: a merge's hook or check, or a pull request's logs and comments.",
    group,
    load: () => import("../worktree/fix.ts"),
  },
  {
    name: "later",
    summary: "Keep a session's work as it is, with no reminder.",
    group,
    load: () => import("../worktree/later.ts"),
  },
  {
    name: "discard",
    summary: "Stop a session and remove its worktree, keeping its work under a recovery ref.",
    group,
    load: () => import("../worktree/discard.ts"),
  },
  {
    name: "worktrees",
    summary: "List worktrees and their states.",
    group,
    readOnly: true,
    load: () => import("../worktree/worktrees.ts"),
  },
  {
    name: "cleanup",
    summary: "Say which worktrees are safe to remove and why, or remove them.",
    group,
    load: () => import("../worktree/cleanup.ts"),
  },
  {
    name: "kept",
    summary: "List the work that was kept of removed worktrees, or delete it for good.",
    group,
    only: "shell",
    load: () => import("../worktree/kept.ts"),
  },
  {
    name: "policy",
    summary: "Show, set or reset how work may land in a repository.",
    group,
    load: () => import("../worktree/policy.ts"),
  },
  {
    name: "follow-worktree",
    summary: "Follow finished work and open pull requests through.",
    group,
    only: "errand",
    onTick: true,
    load: () => import("../worktree/follow.ts"),
  },
];
