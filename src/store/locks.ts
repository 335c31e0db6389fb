import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { createPrivately, SQLITE_BUSY, sqliteCode } from "./database.ts";
import { privateDir } from "./paths.ts";

const RETRY_MS = 20;

export type Release = () => void;

/**
 * Locks that die with their process. Node has no `flock`, but SQLite takes a kernel lock on an empty file.
 * A name must be fit for a file name.
 */
export class Locks {
  readonly #stateDir: string;

  constructor(stateDir: string) {
    this.#stateDir = stateDir;
  }

  /** Takes the lock if it is free, or comes free within `patienceMs`; the wait blocks the process. */
  take(name: string, patienceMs = 0): Release | null {
    const path = join(privateDir(this.#stateDir, "locks"), name);
    createPrivately(path);
    const file = new DatabaseSync(path, { timeout: patienceMs });
    try {
      file.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
      return () => file.close();
    } catch (error) {
      file.close();
      if (sqliteCode(error) === SQLITE_BUSY) return null;
      throw error;
    }
  }

  isHeld(name: string): boolean {
    const release = this.take(name);
    release?.();
    return release === null;
  }

  /** Waits for the lock without blocking, and holds it while `work` runs. */
  async holding<T>(name: string, work: () => Promise<T>): Promise<T> {
    let release = this.take(name);
    while (!release) {
      await sleep(RETRY_MS);
      release = this.take(name);
    }
    try {
      return await work();
    } finally {
      release();
    }
  }
}
