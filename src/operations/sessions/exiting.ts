import * as z from "zod/mini";
import { PanewardError } from "../../core/errors.ts";
import { isLive, SESSION_STATES, type Session } from "../../core/session.ts";
import { holdsWorktree } from "../../core/worktree.ts";
import { recordEnding } from "../../watcher/ending.ts";
import { Ledger } from "../../watcher/ledger.ts";
import type { Context } from "../operation.ts";
import { assertMayDrive } from "../resolve.ts";
import { awaitSession, ensureWatcher, hasStarted } from "../revive.ts";

const PATIENCE_MS = 60_000;
const ASKERS = { person: "you", orchestrator: "the orchestrator", paneward: "paneward" };

export const exitedSchema = z.object({
  id: z.string(),
  name: z.string(),
  state: z.enum(SESSION_STATES),
  /** False if it was in that state before. */
  changed: z.boolean(),
  resumable: z.boolean(),
  /** Messages that the agent had not read, and now will not. */
  dropped: z.number(),
  /** The branch of a worktree that may still hold work. */
  keptBranch: z.nullable(z.string()),
});

/** Has the harness exit gently, and resolves once nothing of its pane is left. */
export async function exitSession(
  context: Context,
  stored: Session,
  into: "ended" | "suspended",
): Promise<z.output<typeof exitedSchema>> {
  const { store, caller } = context;
  const { id, name } = stored;
  assertMayDrive(context, stored);
  await ensureWatcher(context, stored);
  const reason = `${into === "ended" ? "Stopped" : "Suspended"} by ${ASKERS[caller.role]}.`;
  const unread = store.inbox.open(id).filter(({ intent, by }) => intent.kind === "message" && by !== "paneward");
  const changed = store.transaction(() => {
    const session = store.sessions.get(id);
    if (isLive(session)) store.inbox.post(id, { kind: "exit", into, reason }, caller.role);
    else if (into === "ended" && (session.state === "suspended" || session.crashed)) {
      recordEnding(new Ledger(store, id), {
        into,
        reason: session.state === "ended" ? (session.reason ?? reason) : reason,
      });
    } else return false;
    return true;
  });
  const state = await awaitSession(
    context,
    id,
    (session) => (isLive(session) ? undefined : session.state),
    PATIENCE_MS,
  );
  if (!state)
    throw new PanewardError(
      "timed_out",
      `${name} has not exited yet. It will once it can.`,
      `See why: acc explain -s ${name}`,
    );
  const { worktree } = store.sessions.get(id);
  const kept = holdsWorktree(worktree) && !["merged", "released", "no change"].includes(worktree.state);
  const dropped = unread.filter((request) =>
    /refused|unconfirmed/.test(store.inbox.get(request.id)?.status ?? ""),
  ).length;
  return {
    id,
    name,
    state,
    changed,
    resumable: hasStarted(store, store.sessions.get(id)),
    dropped,
    keptBranch: kept ? worktree.branch : null,
  };
}
