import type { EventOf } from "../../../core/events.ts";
import type { Session } from "../../../core/session.ts";
import type { Turn } from "../../../goal/loop.ts";
import type { Store } from "../../../store/store.ts";

// What the journal and the inbox say of a session. Each question reads a bounded number of rows.

/** Nothing is running or about to, apart from a background shell. */
export function atRest(store: Store, session: Session): boolean {
  const quiet = session.state === "idle" && !session.prompt && session.background !== "subagent";
  return quiet && store.inbox.open(session.id).length === 0;
}

export function isExiting(store: Store, session: Session): boolean {
  return store.inbox.open(session.id).some(({ intent }) => intent.kind === "exit");
}

/** The `seq` from which the present pane's events count. */
export function paneStart(store: Store, session: Session): number {
  return store.journal.last(session.id, "started")?.seq ?? 0;
}

/** The turn that ended last, unless it did so by `after` or another has begun since. */
export function lastTurn(store: Store, session: Session, after: number): Turn | undefined {
  const ends = turnEnds(store, session);
  const end = ends.at(-1);
  if (!end || end.seq <= after || (store.journal.last(session.id, "user")?.seq ?? 0) > end.seq) return undefined;

  const sinceCall = store.journal.tail({
    sessionId: session.id,
    after: ends.at(-2)?.seq,
    types: ["user", "assistant", "tool"],
    limit: 20,
  });
  const words = sinceCall.slice(sinceCall.findLastIndex(({ type }) => type !== "assistant") + 1);
  return {
    seq: end.seq,
    endedAt: Date.parse(end.time),
    outcome: end.outcome,
    error: end.error,
    finalMessage: (words as EventOf<"assistant">[]).map(({ text }) => text).join("\n"),
    failuresInRow: ends.length - 1 - ends.findLastIndex(({ outcome, limit }) => outcome !== "failed" || limit),
  };
}

/** The latest few, oldest first. */
export function turnEnds(store: Store, session: Session): EventOf<"turn_end">[] {
  return store.journal.tail({ sessionId: session.id, types: ["turn_end"], limit: 10 }) as EventOf<"turn_end">[];
}

/** Whether a tool call of the present turn has no result yet. */
export function toolIsRunning(store: Store, session: Session): boolean {
  const after = Math.max(paneStart(store, session), store.journal.last(session.id, "turn_end")?.seq ?? 0);
  const running = new Set<string>();
  for (const event of store.journal.tail({ sessionId: session.id, after, types: ["tool", "tool_result"], limit: 50 })) {
    if (event.type === "tool") running.add(event.callId);
    else if (event.type === "tool_result") running.delete(event.callId);
  }
  return running.size > 0;
}
