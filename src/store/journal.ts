import type { EventBody, EventOf, JournalEvent } from "../core/events.ts";
import type { Database } from "./database.ts";
import type { Doorbell } from "./doorbell.ts";

const PAGE = 500;

export interface JournalQuery {
  /** Without it, every session's events. */
  sessionId?: string;
  after?: number;
  before?: number;
  types?: EventBody["type"][];
  limit?: number;
}

interface Row {
  seq: number;
  session_id: string;
  time: number;
  body: string;
}

/** Everything that happened, in order. Entries never change. */
export class Journal {
  readonly #db: Database;
  readonly #changed: (sessionId: string) => void;
  readonly #bellOf: (sessionId?: string) => Doorbell;

  constructor(db: Database, changed: (sessionId: string) => void, bellOf: (sessionId?: string) => Doorbell) {
    this.#db = db;
    this.#changed = changed;
    this.#bellOf = bellOf;
  }

  append(sessionId: string, event: EventBody): void {
    this.#db.run(
      "INSERT INTO events (session_id, time, type, body) VALUES (?, ?, ?, ?)",
      sessionId,
      Date.now(),
      event.type,
      JSON.stringify(event),
    );
    this.#changed(sessionId);
  }

  /** The first events that match. */
  read(query: JournalQuery): JournalEvent[] {
    return this.#select(query, "ASC");
  }

  /** The last events that match, oldest first. */
  tail(query: JournalQuery): JournalEvent[] {
    return this.#select(query, "DESC").reverse();
  }

  last<Type extends EventBody["type"]>(sessionId: string, type: Type): EventOf<Type> | undefined {
    return this.tail({ sessionId, types: [type], limit: 1 })[0] as EventOf<Type> | undefined;
  }

  /** The newest `seq`, or 0. */
  head(): number {
    return this.#db.get<{ seq: number | null }>("SELECT max(seq) AS seq FROM events")?.seq ?? 0;
  }

  /** Yields the stored events that match, then each new batch as it lands, until `signal` aborts. */
  async *follow(query: JournalQuery, signal?: AbortSignal): AsyncGenerator<JournalEvent[]> {
    let after = query.after ?? 0;
    for await (const _ of this.#bellOf(query.sessionId).rings(signal)) {
      while (!signal?.aborted) {
        const batch = this.read({ ...query, after, limit: PAGE });
        if (batch.length === 0) break;
        after = batch.at(-1)?.seq ?? after;
        yield batch;
      }
    }
  }

  /** Deletes a session's events, but for the types given. */
  prune(sessionId: string, keep: EventBody["type"][]): number {
    return this.#db.run(
      "DELETE FROM events WHERE session_id = ? AND type NOT IN (SELECT value FROM json_each(?))",
      sessionId,
      JSON.stringify(keep),
    );
  }

  #select(
    { sessionId, after = 0, before = Number.MAX_SAFE_INTEGER, types, limit = -1 }: JournalQuery,
    order: "ASC" | "DESC",
  ): JournalEvent[] {
    const conditions = ["seq > ? AND seq < ?"];
    const values: (string | number)[] = [after, before];
    if (sessionId) {
      conditions.push("session_id = ?");
      values.push(sessionId);
    }
    if (types) {
      conditions.push(`type IN (${types.map(() => "?")})`);
      values.push(...types);
    }
    // Left to itself, SQLite walks a session's whole journal in search of a rare type.
    const index = sessionId && types ? "INDEXED BY events_session_type" : "";
    return this.#db
      .all<Row>(
        `SELECT * FROM events ${index} WHERE ${conditions.join(" AND ")} ORDER BY seq ${order} LIMIT ?`,
        ...values,
        limit,
      )
      .map((row) => ({
        seq: row.seq,
        time: new Date(row.time).toISOString(),
        ...JSON.parse(row.body),
        sessionId: row.session_id,
      }));
  }
}
