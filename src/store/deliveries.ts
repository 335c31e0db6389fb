import type { Database } from "./database.ts";

export interface Outgoing<Payload> {
  /** Stable across retries, so that a receiver can tell a repeat. */
  id: string;
  sessionId: string | null;
  payload: Payload;
  status: "pending" | "sent" | "failed";
  attempts: number;
  dueAt: number;
  error: string | null;
}

/** One kind of message to the outside, kept until it is sent or given up on. */
export class Deliveries<Payload> {
  readonly #db: Database;
  readonly #kind: string;

  constructor(db: Database, kind: string) {
    this.#db = db;
    this.#kind = kind;
  }

  /** Does nothing if the id is known. */
  add(id: string, sessionId: string | null, payload: Payload, dueAt: number = Date.now()): void {
    this.#db.run(
      `INSERT OR IGNORE INTO deliveries (id, kind, session_id, payload, status, attempts, due_at)
       VALUES (?, ?, ?, ?, 'pending', 0, ?)`,
      id,
      this.#kind,
      sessionId,
      JSON.stringify(payload),
      dueAt,
    );
  }

  /** Oldest first, due or not. */
  pending(): Outgoing<Payload>[] {
    return this.#select("status = 'pending'");
  }

  ofSession(sessionId: string): Outgoing<Payload>[] {
    return this.#select("session_id = ?", sessionId);
  }

  sent(id: string): void {
    this.#db.run("UPDATE deliveries SET status = 'sent', attempts = attempts + 1, error = NULL WHERE id = ?", id);
  }

  /** With no `retryAt`, it has failed for good. */
  failed(id: string, error: string, retryAt: number | null): void {
    this.#db.run(
      "UPDATE deliveries SET status = ?, attempts = attempts + 1, error = ?, due_at = coalesce(?, due_at) WHERE id = ?",
      retryAt === null ? "failed" : "pending",
      error,
      retryAt,
      id,
    );
  }

  delete(id: string): void {
    this.#db.run("DELETE FROM deliveries WHERE id = ?", id);
  }

  #select(condition: string, ...values: string[]): Outgoing<Payload>[] {
    return this.#db
      .all<Outgoing<string>>(
        `SELECT id, session_id AS sessionId, payload, status, attempts, due_at AS dueAt, error
         FROM deliveries WHERE kind = ? AND ${condition} ORDER BY rowid`,
        this.#kind,
        ...values,
      )
      .map((row) => ({ ...row, payload: JSON.parse(row.payload) }));
  }
}
