import { SESSION_STATES, type Session } from "../../../core/session.ts";
import { awaitsDecision, holdsWorktree } from "../../../core/worktree.ts";
import { VERDICTS } from "../../../digest/verdict.ts";
import { changedFiles } from "../../../worktree/snapshot.ts";
import type { Context } from "../../operation.ts";
import { gather, type SessionDigest, seqAt } from "./gather.ts";

const QUIET_AFTER_MS = 300_000;

/** A session's digest from `since` (epoch milliseconds) up to now. */
export async function digestSince(context: Context, session: Session, since: number): Promise<SessionDigest> {
  const { store, caller } = context;
  const { worktree } = session;
  const whole = session.createdAt >= since;
  const ownsFiles = whole && holdsWorktree(worktree) && !worktree.landed;
  return gather(store, session, {
    after: whole ? 0 : seqAt(store, since),
    through: store.journal.head(),
    changed: ownsFiles ? await changedFiles(worktree.path, caller.env, worktree.start).catch(() => null) : null,
    activeSince: Date.now() - QUIET_AFTER_MS,
  });
}

/** Every session that has done something since then, is at work or needs a person; the last kind first. */
export async function overview(context: Context, since: number): Promise<SessionDigest[]> {
  const { sessions } = context.store;
  const candidates = [
    ...sessions.inStates([...SESSION_STATES], { since }),
    ...sessions.live(),
    ...sessions.inStates(["suspended"]).filter(({ prompt, unattended }) => prompt || (unattended && !unattended.over)),
    ...sessions.withWorktrees().filter(({ worktree }) => awaitsDecision(worktree)),
  ];
  const digests: SessionDigest[] = [];
  for (const session of new Map(candidates.map((candidate) => [candidate.id, candidate])).values()) {
    const digest = await digestSince(context, session, since);
    if (digest.hasNews || digest.next || ["working", "paused"].includes(session.state)) digests.push(digest);
  }
  const rank = ({ next, verdict }: SessionDigest): number => VERDICTS.indexOf(verdict) + (next ? 0 : VERDICTS.length);
  return digests.sort((a, b) => rank(a) - rank(b));
}
