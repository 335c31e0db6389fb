import type { Decider } from "../core/prompt.ts";
import type { Intent, Request, RequestStatus } from "../core/request.ts";
import type { Database } from "./database.ts";

type Row = Omit<Request, "intent" | "checkpoint"> & { intent: string; checkpoint: string | null };

const COLUMNS = "id, session_id AS sessionId, intent, by, status, reason, checkpoint, created_at AS createdAt";

/** Requests on their way to a session's watcher. */
export class Inbox {
  readonly #db: Database;
  readonly #changed: (sessionId: string) => void;

  constructor(db: Database, changed: (sessionId: string) => void) {
    this.#db = db;
    this.#changed = changed;
  }

  /** With a `key` that the session has seen before, nothing is added and the first request is returned. */
  post(sessionId: string, intent: Intent, by: Decider, key?: string): Request {
    const known = key === undefined ? undefined : this.withKey(sessionId, key);
    if (known) return known;
    const row = this.#db.get<Row>(
      `INSERT INTO requests (session_id, key, intent, by, status, created_at) VALUES (?, ?, ?, ?, 'pending', ?)
       ON CONFLICT DO UPDATE SET key = key RETURNING ${COLUMNS}`,
      sessionId,
      key ?? null,
      JSON.stringify(intent),
      by,
      Date.now(),
    );
    this.#changed(sessionId);
    return parse(row as Row);
  }

  get(id: number): Request | undefined {
    return this.#select("id = ?", id)[0];
  }

  withKey(sessionId: string, key: string): Request | undefined {
    return this.#select("session_id = ? AND key = ?", sessionId, key)[0];
  }

  /** The requests that have not ended, in the order that they are to be typed. */
  open(sessionId: string): Request[] {
    return this.#select("session_id = ? AND status IN ('pending', 'held', 'typing', 'queued')", sessionId).sort(
      (a, b) => rank(a) - rank(b) || a.id - b.id,
    );
  }

  /** The requests that were posted at `time` or later, oldest first. */
  since(sessionId: string, time: number): Request[] {
    return this.#select("session_id = ? AND created_at >= ? ORDER BY id", sessionId, time);
  }

  mark(request: Pick<Request, "id" | "sessionId">, status: RequestStatus, reason: string | null = null): void {
    this.#db.run("UPDATE requests SET status = ?, reason = ? WHERE id = ?", status, reason, request.id);
    this.#changed(request.sessionId);
  }

  /** Gives a request other work, not yet begun. It keeps its place, and whoever waits for it waits on. */
  replace(request: Pick<Request, "id" | "sessionId">, intent: Intent, reason: string | null = null): void {
    this.#db.run("UPDATE requests SET intent = ?, checkpoint = NULL WHERE id = ?", JSON.stringify(intent), request.id);
    this.mark(request, "pending", reason);
  }

  saveCheckpoint(id: number, checkpoint: unknown): void {
    this.#db.run("UPDATE requests SET checkpoint = ? WHERE id = ?", JSON.stringify(checkpoint), id);
  }

  /** Deletes the requests that have ended, and so their text. */
  prune(sessionId: string): void {
    this.#db.run(
      "DELETE FROM requests WHERE session_id = ? AND status IN ('delivered', 'refused', 'unconfirmed')",
      sessionId,
    );
  }

  #select(condition: string, ...values: (string | number)[]): Request[] {
    return this.#db.all<Row>(`SELECT ${COLUMNS} FROM requests WHERE ${condition}`, ...values).map(parse);
  }
}

function rank({ intent }: Request): number {
  return intent.kind === "message" && intent.first ? 0 : 1;
}

function parse(row: Row): Request {
  return { ...row, intent: JSON.parse(row.intent), checkpoint: JSON.parse(row.checkpoint ?? "null") };
}
