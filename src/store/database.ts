import { closeSync, existsSync, openSync } from "node:fs";
import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { PanewardError } from "../core/errors.ts";
import { MIGRATIONS } from "./migrations.ts";

const BUSY_TIMEOUT_MS = 10_000;
export const SQLITE_BUSY = 5;
const SQLITE_CORRUPT = 11;

/** By SQLite's primary result code. */
const FAULTS: Record<number, [what: string, hint: string]> = {
  [SQLITE_BUSY]: ["is locked by another program", "Close that program, then try again."],
  10: ["could not be read or written", "Check the disk and its free space, then try again."],
  [SQLITE_CORRUPT]: [
    "is damaged",
    "Restore it from a backup, or move it aside to start afresh. Panes and worktrees are untouched.",
  ],
  13: ["cannot grow because the disk is full", "Free some space, then try again."],
  26: ["is not a database", "Restore it from a backup, or move it aside to start afresh."],
};

export function sqliteCode(error: unknown): number {
  return ((error as { errcode?: number }).errcode ?? 0) & 0xff;
}

/** The SQLite file, with cached statements, nesting transactions and errors that name their cause. */
export class Database {
  readonly path: string;
  readonly #sqlite: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();
  #afterCommit: Map<string, () => void> | null = null;

  constructor(path: string) {
    this.path = path;
    createPrivately(path);
    this.#sqlite = new DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS });
    this.#explained(() => {
      if (this.#format() < MIGRATIONS.length) this.#migrate();
      this.#sqlite.exec("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -512");
    });
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#explained(() => this.#prepared(sql).all(...values) as Row[]);
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return this.#explained(() => Number(this.#prepared(sql).run(...values).changes));
  }

  /** Runs synchronous `work` atomically. Inside another transaction it joins that one. */
  transaction<T>(work: () => T): T {
    if (this.#afterCommit) return work();
    this.run("BEGIN IMMEDIATE");
    const afterCommit = new Map<string, () => void>();
    this.#afterCommit = afterCommit;
    let result: T;
    try {
      result = work();
      this.run("COMMIT");
    } finally {
      this.#afterCommit = null;
      if (this.#sqlite.isTransaction) this.run("ROLLBACK");
    }
    for (const effect of afterCommit.values()) effect();
    return result;
  }

  /** Runs `effect` once the changes so far are visible to others, once for each `key`. */
  afterCommit(key: string, effect: () => void): void {
    if (this.#afterCommit) this.#afterCommit.set(key, effect);
    else effect();
  }

  /** Reads every page. Throws if one is damaged. */
  verify(): void {
    const [verdict] = this.all<{ quick_check: string }>("PRAGMA quick_check(1)");
    if (verdict?.quick_check !== "ok") throw this.#fault(SQLITE_CORRUPT);
  }

  close(): void {
    this.#sqlite.close();
  }

  #format(): number {
    const format = this.get<{ user_version: number }>("PRAGMA user_version")?.user_version ?? 0;
    if (format > MIGRATIONS.length) {
      throw new PanewardError(
        "refused",
        `The store ${this.path} has format ${format}, from a newer paneward; this one reads up to ${MIGRATIONS.length}.`,
        "Upgrade paneward. The store was not changed.",
      );
    }
    return format;
  }

  #migrate(): void {
    this.#enterWalMode();
    this.transaction(() => {
      for (const migration of MIGRATIONS.slice(this.#format())) this.#sqlite.exec(migration);
      this.#sqlite.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
    });
  }

  /** SQLite skips the busy time-out for this switch, so processes that create the store together take turns. */
  #enterWalMode(): void {
    const deadline = Date.now() + BUSY_TIMEOUT_MS;
    for (;;) {
      try {
        this.#sqlite.exec("PRAGMA journal_mode = WAL");
        return;
      } catch (error) {
        if (sqliteCode(error) !== SQLITE_BUSY || Date.now() > deadline) throw error;
      }
    }
  }

  #prepared(sql: string): StatementSync {
    const statement = this.#statements.get(sql) ?? this.#sqlite.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #explained<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw this.#fault(sqliteCode(error)) ?? error;
    }
  }

  #fault(code: number): PanewardError | undefined {
    const fault = FAULTS[code];
    return fault && new PanewardError("failed", `The store ${this.path} ${fault[0]}.`, fault[1]);
  }
}

/**
 * SQLite would make the file world-readable, and gives its side files the same mode. An existing file is
 * left unopened: closing any descriptor drops the locks that this process holds on it.
 */
export function createPrivately(path: string): void {
  try {
    if (!existsSync(path)) closeSync(openSync(path, "wx", 0o600));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
}
