import type { JournalEvent } from "../../core/events.ts";
import type { Route } from "../../core/session.ts";
import type { Records } from "../../store/records.ts";
import type { Store } from "../../store/store.ts";
import { conversationOf } from "./routes.ts";

/** By session, the conversation whose command is stopping or suspending it. */
function askers(store: Store): Records<string> {
  return store.records("chat-exit");
}

/** Runs a stop or a suspension whose reply will tell the chat of it. The event may be relayed before that is over. */
export async function exitFrom(store: Store, route: Route, id: string, exit: () => Promise<unknown>): Promise<unknown> {
  askers(store).set(id, conversationOf(route), id);
  let changed = false;
  try {
    const output = await exit();
    ({ changed } = output as { changed: boolean });
    return output;
  } finally {
    if (!changed) askers(store).delete(id);
  }
}

/** Whether the event is an exit that this conversation asked for. Ask once for each event. */
export function takeAskedExit(store: Store, { type, sessionId }: JournalEvent, route?: Route): boolean {
  if (type !== "ended" && type !== "suspended") return false;
  const asker = askers(store).get(sessionId);
  askers(store).delete(sessionId);
  return route !== undefined && asker === conversationOf(route);
}
