import type { Session } from "../../core/session.ts";
import { holdsWorktree, nextPullRequestCheck, stateWhileBusy } from "../../core/worktree.ts";
import type { Store } from "../../store/store.ts";
import type { Duty } from "../duty.ts";

/** The `seq` of the latest finish, suspension or end, if the session's worktree has yet to be followed through on it. */
export function unfollowedRest({ journal }: Store, { id, state, worktree }: Session): number | undefined {
  // It waits while the agent works, since a compaction ends in no finish of its own.
  if (!holdsWorktree(worktree) || state === "working") return undefined;
  return journal.tail({
    sessionId: id,
    types: ["finished", "suspended", "ended"],
    after: worktree.followed,
    limit: 1,
  })[0]?.seq;
}

/** Keeps the worktree's state current while the agent works, and leaves whatever needs git to an errand. */
export const followWorktree: Duty = ({ store, session, settings, now, errand }) => {
  const { id, worktree, updatedAt } = session;
  if (!holdsWorktree(worktree)) return undefined;
  const state = session.state === "working" ? stateWhileBusy(worktree) : worktree.state;
  // Work that no message began, such as compacting, ends in no finish that would set the state back.
  if (state !== worktree.state && (store.journal.last(id, "user")?.seq ?? 0) > worktree.followed) {
    store.sessions.update(id, { worktree: { ...worktree, state }, updatedAt });
  }
  const check = nextPullRequestCheck(worktree, settings.pullRequestPollSec);
  const checkNow = check !== undefined && check <= now;
  if (checkNow || unfollowedRest(store, session)) errand("follow-worktree");
  return checkNow ? undefined : check;
};
