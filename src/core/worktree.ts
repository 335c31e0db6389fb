export const WORKTREE_STRATEGIES = ["off", "manual", "ask", "delegate", "auto-merge", "auto-pr"] as const;
export type WorktreeStrategy = (typeof WORKTREE_STRATEGIES)[number];

/** A session's own checkout. */
export interface Worktree {
  path: string;
  branch: string;
  base: string;
  state: string;
}
