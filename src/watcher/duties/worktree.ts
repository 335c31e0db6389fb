import { holdsWorktree, nextPullRequestCheck, RESTING_EVENTS, stateWhileBusy } from "../../core/worktree.ts";
import type { Duty } from "../duty.ts";

const ERRAND = "follow-worktree";

/** Keeps the worktree's state current while the agent works, and leaves whatever needs git to an errand. */
const followWorktree: Duty = ({ store, session, settings, now, errand }) => {
  const { id, worktree, updatedAt } = session;
  if (!holdsWorktree(worktree)) return undefined;
  if (session.state === "working") {
    const state = stateWhileBusy(worktree);
    if (state !== worktree.state) store.sessions.update(id, { worktree: { ...worktree, state }, updatedAt });
  }
  const [rest] = store.journal.read({ sessionId: id, types: [...RESTING_EVENTS], after: worktree.followed, limit: 1 });
  const check = nextPullRequestCheck(worktree, settings.pullRequestPollSec);
  const checkNow = check !== undefined && check <= now;
  if (rest || checkNow) errand(ERRAND);
  return checkNow ? undefined : check;
};

export const worktreeDuties: Duty[] = [followWorktree];
