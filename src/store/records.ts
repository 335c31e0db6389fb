import type { Database } from "./database.ts";

/** A feature's own small JSON values, by key. */
export class Records<Value> {
  readonly #db: Database;
  readonly #kind: string;

  constructor(db: Database, kind: string) {
    this.#db = db;
    this.#kind = kind;
  }

  get(key: string): Value | undefined {
    const row = this.#db.get<{ value: string }>(
      "SELECT value FROM records WHERE kind = ? AND key = ?",
      this.#kind,
      key,
    );
    return row && JSON.parse(row.value);
  }

  /** Given a `sessionId`, the record is deleted with that session. */
  set(key: string, value: Value, sessionId?: string): void {
    this.#db.run(
      "INSERT OR REPLACE INTO records (kind, key, session_id, value) VALUES (?, ?, ?, ?)",
      this.#kind,
      key,
      sessionId ?? null,
      JSON.stringify(value),
    );
  }

  /** Returns whether there was one. */
  delete(key: string): boolean {
    return this.#db.run("DELETE FROM records WHERE kind = ? AND key = ?", this.#kind, key) > 0;
  }

  entries(): [key: string, value: Value][] {
    return this.#db
      .all<{ key: string; value: string }>("SELECT key, value FROM records WHERE kind = ? ORDER BY key", this.#kind)
      .map((row) => [row.key, JSON.parse(row.value)]);
  }
}
