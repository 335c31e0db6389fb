export const WORKTREE_STRATEGIES = ["off", "manual", "ask", "delegate", "auto-merge", "auto-pr"] as const;
export type WorktreeStrategy = (typeof WORKTREE_STRATEGIES)[number];

export const WORKTREE_STATES = [
  "active",
  "needs decision",
  "conflict resolving",
  "pr open",
  "merged",
  "released",
  "dismissed",
  "no change",
  "cleanup failed",
] as const;
export type WorktreeState = (typeof WORKTREE_STATES)[number];

export interface PullRequest {
  number: number;
  url: string;
  state: "open" | "merged" | "closed";
  /** Its last commit, as last seen on GitHub. */
  head: string;
  /** The last commit that paneward pushed: the only one that it may overwrite. */
  pushed: string;
  /** The news that the chat has had, so that none is told twice. */
  told: string[];
  checkedAt: number;
}

/** A session's own checkout. It stays on the session after its removal, so that a resume can make it again. */
export interface Worktree {
  path: string;
  branch: string;
  /** As last derived from git's facts. */
  state: WorktreeState;
  /** The local branch that the work lands on; null when it started from a detached HEAD. */
  base: string | null;
  strategy: Exclude<WorktreeStrategy, "off">;
  /** The checkout that it was launched from, which its ignored files are copied from. */
  source: string;
  /** Git's own folder for this worktree. */
  gitDir: string;
  /** The commit where the work that has not landed begins. */
  start: string;
  /** Set once paneward has removed the folder and the branch. */
  removedAt?: number;
  /** The ref that holds what was discarded. */
  recoveryRef?: string;
  /** Its work has landed through paneward, which therefore removes it once its session has no pane. */
  landed?: boolean;
  pr?: PullRequest;

  /** The `seq` of the last finish, suspension or end that was followed through. */
  followed: number;
  /** The id of the changes that each side saw last. A decision applies to those alone. */
  shown?: { person?: string; orchestrator?: string };
  /** paneward's own commit of leftover files gave the changes a new id; they still go by the old one. */
  alias?: { id: string; knownAs: string };
  /** When a decision was last asked for, and on which changes. */
  askedAt?: number;
  askedAbout?: string;
  /** A file that was uncommitted then. While it still is, no other need be looked at to know the state. */
  dirtyFile?: string;
  /** The decision is the person's, whatever the strategy. */
  escalated?: boolean;
  postponed?: boolean;
  /** The files last handed to the agent in conflict, and how often that has happened since its work last landed. */
  conflict?: {
    files: string[];
    round: number;
    /** Some had no markers, being binary or deleted on one side, so nothing shows whether the agent dealt with them. */
    unmarked: boolean;
  };
  /** Why the last merge or push failed, in words for the agent. */
  failure?: string;
}

/** Whether the folder or branch may still hold work, so that its session must not be forgotten. */
export function holdsWorktree(worktree: Worktree | null): worktree is Worktree {
  return worktree !== null && worktree.removedAt === undefined;
}

/** Whether somebody has been asked for a decision, and has neither made nor postponed it. */
export function awaitsDecision(worktree: Worktree | null): boolean {
  return worktree?.state === "needs decision" && worktree.askedAt !== undefined && !worktree.postponed;
}

/** When its pull request should be looked at next, if it has an open one. */
export function nextPullRequestCheck(worktree: Worktree, everySec: number): number | undefined {
  return worktree.pr?.state === "open" && holdsWorktree(worktree) ? worktree.pr.checkedAt + everySec * 1000 : undefined;
}

/** Its state while the agent is in the middle of a turn. */
export function stateWhileBusy({ state, pr }: Worktree): WorktreeState {
  return state === "conflict resolving" ? state : pr?.state === "open" ? "pr open" : "active";
}
