import { type ChildProcess, spawn } from "node:child_process";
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
import { PanewardError, reportError } from "../core/errors.ts";
import { type Environment, SESSION_VARIABLE } from "../core/session.ts";
import type { Settings } from "../core/settings/index.ts";
import { privateDir } from "../store/paths.ts";
import type { Store } from "../store/store.ts";
import { fullDiskAdvice } from "../system/disk.ts";
import { outsideService } from "../system/service.ts";

/** A watcher mostly sleeps, so it trades peak speed for a small heap and no helper threads. */
const NODE_FLAGS = ["--max-semi-space-size=1", "--v8-pool-size=1", "--no-opt", "--no-maglev", "--no-warnings"];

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
    if (existsSync(dir)) return dir;
    const message = `paneward could not be copied to ${parent}: ${reportError(error).message}`;
    throw new PanewardError("failed", message, fullDiskAdvice(parent));
  }
  return dir;
}

/** The watcher gets the settings as plain JSON, so that it need not load their schema. */
export function saveSettings(store: Store, sessionId: string, settings: Settings): void {
  const file = settingsFile(store, sessionId);
  writeFileSync(`${file}.new`, JSON.stringify(settings), { mode: 0o600 });
  renameSync(`${file}.new`, file);
}

/** Starts a watcher that outlives this process. */
export function spawnWatcher(
  store: Store,
  sessionId: string,
  { runtimeDir, env }: { runtimeDir: string; env: Environment },
): ChildProcess {
  const node = [process.execPath, ...NODE_FLAGS, join(runtimeDir, "watcher.cjs"), store.dir, sessionId];
  return spawnDetached(store, sessionId, outsideService(node, env), env);
}

/** Runs an `errand` operation for a session, in a process that outlives this one. */
export function spawnErrand(
  store: Store,
  sessionId: string,
  name: string,
  { runtimeDir, env }: { runtimeDir: string; env: Environment },
): ChildProcess {
  return spawnDetached(
    store,
    sessionId,
    [process.execPath, join(runtimeDir, "errand.cjs"), store.dir, sessionId, name],
    env,
  );
}

function spawnDetached(
  store: Store,
  sessionId: string,
  [file = "", ...args]: string[],
  env: Environment,
): ChildProcess {
  const log = openSync(watcherLog(store, sessionId), "a", 0o600);
  const child = spawn(file, args, {
    cwd: "/",
    detached: true,
    stdio: ["ignore", log, log],
    env: { ...env, [SESSION_VARIABLE]: undefined, NODE_OPTIONS: undefined },
  });
  // Whoever waits for its work notices that it never came.
  child.on("error", () => {}).unref();
  closeSync(log);
  return child;
}
