import type { Session } from "../../core/session.ts";
import type { Store } from "../../store/store.ts";

/** Why the session's job failed, unless it has been told something since. */
export function failureOf({ journal }: Store, { id }: Session): string | null {
  const [last] = journal.tail({ sessionId: id, types: ["finished", "user"], limit: 1 });
  return last?.type === "finished" && last.outcome === "failed" ? (last.reason ?? "No reason was given.") : null;
}
