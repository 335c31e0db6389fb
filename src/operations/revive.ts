import { PanewardError } from "../core/errors.ts";
import { isLive, type Session } from "../core/session.ts";
import type { Store } from "../store/store.ts";
import { watcherLock } from "../watcher/locks.ts";
import type { Context } from "./operation.ts";

const WATCHER_CHECK_MS = 1000;

/** The session as it really is: if its watcher has died, a new one is started and has looked at the pane. */
export async function ensureWatcher(context: Context, session: Session): Promise<Session> {
  if (!isLive(session) || context.store.locks.isHeld(watcherLock(session.id))) return session;
  const { restartWatcher } = await import("./watchers.ts");
  return restartWatcher(context, session.id);
}

/** Whether the session has ever had a pane. */
export function hasStarted(store: Store, { id, conversationId }: Session): boolean {
  return conversationId !== null || store.journal.last(id, "started") !== undefined;
}

/** Resolves with the first result of `check` that is not undefined, keeping the session's watcher alive meanwhile. */
export async function awaitSession<T>(
  context: Context,
  sessionId: string,
  check: (session: Session) => T | undefined,
  timeoutMs: number,
): Promise<T | undefined> {
  const { store, signal } = context;
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const slice = AbortSignal.timeout(Math.max(0, Math.min(WATCHER_CHECK_MS, deadline - Date.now())));
    const result = await store
      .bell(sessionId)
      .until(() => check(store.sessions.get(sessionId)), signal ? AbortSignal.any([signal, slice]) : slice);
    if (result !== undefined || Date.now() >= deadline) return result;
    if (signal?.aborted) throw new PanewardError("failed", "The wait was cancelled. The session goes on.");
    await ensureWatcher(context, store.sessions.get(sessionId));
  }
}
