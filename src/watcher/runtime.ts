import { spawn } from "node:child_process";
import {
  closeSync,
  cpSync,
  existsSync,
  mkdtempSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { type Environment, SESSION_VARIABLE } from "../core/session.ts";
import type { Settings } from "../core/settings/index.ts";
import { privateDir } from "../store/paths.ts";
import type { Store } from "../store/store.ts";
import { outsideService } from "../system/service.ts";

/** A watcher mostly sleeps, so it trades peak speed for a small heap and no helper threads. */
const NODE_FLAGS = ["--max-semi-space-size=1", "--v8-pool-size=1", "--no-opt", "--no-maglev", "--no-warnings"];

export function programPath(dir: string, name: "watcher" | "errand"): string {
  return join(dir, `${name}.cjs`);
}

export function watcherLock(sessionId: string): string {
  return `watcher-${sessionId}`;
}

export function settingsFile(store: Store, sessionId: string): string {
  return join(store.sessionDir(sessionId), "settings.json");
}

export function watcherLog(store: Store, sessionId: string): string {
  return join(store.sessionDir(sessionId), "watcher.log");
}

/** A copy of the bundled programs in the state folder, so that an upgrade pulls nothing from under a running one. */
export function installRuntime(store: Store, distDir: string): string {
  const parent = privateDir(store.dir, "runtime");
  const dir = join(parent, readFileSync(join(distDir, "build-id"), "utf8").trim());
  if (existsSync(dir)) return dir;
  const draft = mkdtempSync(join(parent, "draft-"));
  try {
    cpSync(distDir, draft, { recursive: true });
    renameSync(draft, dir);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    // Another launch may have got there first.
    if (!existsSync(dir)) throw error;
  }
  return dir;
}

/** Starts a watcher that outlives this process. If the session has one already, the new one leaves again. */
export function spawnWatcher(
  store: Store,
  sessionId: string,
  { runtimeDir, settings, env }: { runtimeDir: string; settings: Settings; env: Environment },
): void {
  const draft = `${settingsFile(store, sessionId)}.${process.pid}`;
  writeFileSync(draft, JSON.stringify(settings), { mode: 0o600 });
  renameSync(draft, settingsFile(store, sessionId));
  const node = [process.execPath, ...NODE_FLAGS, programPath(runtimeDir, "watcher"), store.dir, sessionId];
  const [file = "", ...args] = outsideService(node, env);
  const log = openSync(watcherLog(store, sessionId), "a", 0o600);
  spawn(file, args, {
    cwd: "/",
    detached: true,
    stdio: ["ignore", log, log],
    env: { ...env, [SESSION_VARIABLE]: undefined, NODE_OPTIONS: undefined },
  })
    // Whoever waits for the watcher notices that it never came.
    .on("error", () => {})
    .unref();
  closeSync(log);
}
