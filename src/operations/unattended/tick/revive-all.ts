import { reportError } from "../../../core/errors.ts";
import { watcherLock } from "../../../watcher/locks.ts";
import type { Context } from "../../operation.ts";
import { ensureWatcher } from "../../revive.ts";

/** Starts every dead watcher again. One that fails holds up no other. */
export async function reviveAll(context: Context): Promise<{ revived: string[]; problems: string[] }> {
  const { store } = context;
  const revived: string[] = [];
  const problems: string[] = [];
  for (const session of store.sessions.live()) {
    if (store.locks.isHeld(watcherLock(session.id))) continue;
    try {
      const { watcherPid } = await ensureWatcher(context, session);
      if (watcherPid !== null) revived.push(session.name);
    } catch (error) {
      problems.push(`${session.name}: ${reportError(error).message}`);
    }
  }
  return { revived, problems };
}
