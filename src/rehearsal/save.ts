import { cpSync, globSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PanewardError, reportError } from "../core/errors.ts";
import { watcherLog } from "../watcher/runtime.ts";
import type { Performance } from "./performance.ts";

/** Harnesses keep their logs as JSON lines or in SQLite, under a dot folder of the home. */
const HARNESS_LOGS = ".*/**/*.{jsonl,db,db-wal}";

/** Makes the folder before the rehearsal begins, so that a bad one costs no wait and nothing is overwritten. */
export function prepareSaveDir(dir: string): void {
  const hint = "Give --save a new or empty folder.";
  try {
    mkdirSync(dir, { recursive: true });
  } catch (error) {
    throw new PanewardError("usage", `${dir} cannot be a folder: ${reportError(error).message}`, hint);
  }
  if (readdirSync(dir).length > 0) throw new PanewardError("refused", `${dir} is not empty.`, hint);
}

export function save(show: Performance, dir: string): void {
  const { home, session } = show;
  for (const [name, screen] of show.screens) writeFileSync(join(dir, name), screen);
  const events = show.events().map((event) => `${JSON.stringify(event)}\n`);
  writeFileSync(join(dir, "events.jsonl"), events.join(""));
  for (const log of globSync(HARNESS_LOGS, { cwd: home.dir })) cpSync(join(home.dir, log), join(dir, "home", log));
  if (session) cpSync(watcherLog(home.store, session.id), join(dir, "watcher.log"));
}
