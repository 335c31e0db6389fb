import { existsSync } from "node:fs";
import { PanewardError } from "../core/errors.ts";
import { isLive, type Session } from "../core/session.ts";
import { loadHarness } from "../harness/registry.ts";
import { fullDiskAdvice } from "../system/disk.ts";
import { endOrphanedClients } from "../tmux/control.ts";
import { removeStrayPane } from "../tmux/server.ts";
import { recordEnding } from "../watcher/ending.ts";
import { Ledger } from "../watcher/ledger.ts";
import { startLock, watcherLock } from "../watcher/locks.ts";
import {
  installRuntime,
  saveSettings,
  settingsFile,
  spawnErrand,
  spawnWatcher,
  watcherLog,
} from "../watcher/runtime.ts";
import { adoptPrices } from "./lifecycle/prices.ts";
import type { Context } from "./operation.ts";
import { hasStarted } from "./revive.ts";

const WATCHER_START_MS = 30_000;

/** Starts a session's watcher, and resolves once that has looked at the pane. The caller holds the start lock. */
export async function startWatcher(context: Context, id: string): Promise<Session> {
  const { store, caller, distDir, signal } = context;
  const { harness, locations } = store.sessions.update(id, ({ updatedAt }) => ({ watcherPid: null, updatedAt }));
  try {
    const { settings } = context;
    adoptPrices(store, settings);
    const resumable = (await loadHarness(harness, settings))?.capabilities.includes("resume");
    saveSettings(store, id, resumable ? settings : { ...settings, suspendAfterSec: 0 });
  } catch (error) {
    // A config that has been broken since the launch must not leave a session unwatched.
    if (!existsSync(settingsFile(store, id))) throw error;
  }
  const died = new AbortController();
  spawnWatcher(store, id, { runtimeDir: installRuntime(store, distDir), env: { ...caller.env, ...locations } }).on(
    "close",
    // One that was killed is started again by the next check. One that fails by itself would fail again.
    (status) => died.abort(status === null ? "killed" : "failed"),
  );
  const session = await store.bell(id).until(
    () => {
      const current = store.sessions.get(id);
      return current.watcherPid !== null || !isLive(current) ? current : undefined;
    },
    AbortSignal.any([died.signal, AbortSignal.timeout(WATCHER_START_MS), ...(signal ? [signal] : [])]),
  );
  if (session || died.signal.reason === "killed" || signal?.aborted) return session ?? store.sessions.get(id);
  const hint = fullDiskAdvice(store.dir) ?? `See ${watcherLog(store, id)}`;
  throw new PanewardError("failed", "The session's watcher did not start.", hint);
}

export async function restartWatcher(context: Context, id: string): Promise<Session> {
  const { store, caller } = context;
  // A launch that is still setting up has no pane yet, and may take minutes.
  if (!store.sessions.get(id).pane && store.locks.isHeld(startLock(id))) return store.sessions.get(id);
  return store.locks.holding(startLock(id), async () => {
    const session = store.sessions.get(id);
    if (!isLive(session) || store.locks.isHeld(watcherLock(id))) return session;
    await endOrphanedClients();
    if (session.pane) return startWatcher(context, id);
    await removeStrayPane(store.sessionDir(id), session.name, { ...caller.env, ...session.locations });
    const crashed = hasStarted(store, session);
    const reason = crashed ? "Its resume was cut off." : "Its launch was cut off before the agent got the task.";
    recordEnding(new Ledger(store, id), { into: "ended", crashed, reason });
    return store.sessions.get(id);
  });
}

/** Runs an `errand` operation for a session in the background, as its watcher would. */
export function startErrand({ store, distDir, caller }: Context, name: string, sessionId: string): void {
  spawnErrand(store, sessionId, name, { runtimeDir: installRuntime(store, distDir), env: caller.env });
}
