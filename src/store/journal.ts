import type { EventBody, EventOf, JournalEvent } from "../core/events.ts";
import type { Database } from "./database.ts";
import type { Doorbell } from "./doorbell.ts";

const PAGE = { events: 500, bytes: 4 * 1024 * 1024 };

export interface JournalQuery {
  /** Without it, every session's events. */
  sessionId?: string;
  after?: number;
  before?: number;
  types?: EventBody["type"][];
  limit?: number;
}

type Order = "ASC" | "DESC";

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

  /** Like `read`, but it stops early where the events are large, so that memory does not grow with the journal. */
  page({ limit = PAGE.events, ...query }: JournalQuery): { events: JournalEvent[]; more: boolean } {
    const sizes = this.#rows<{ bytes: number }>("octet_length(body) AS bytes", { ...query, limit: limit + 1 }, "ASC");
    let total = 0;
    const count = sizes.slice(0, limit).filter(({ bytes }, index) => {
      total += bytes;
      return index === 0 || total <= PAGE.bytes;
    }).length;
    return { events: count > 0 ? this.read({ ...query, limit: count }) : [], more: sizes.length > count };
  }

  /** The events that match, page by page. */
  *pages(query: JournalQuery): Generator<JournalEvent[]> {
    for (let { after } = query, more = true; more; ) {
      const page = this.page({ ...query, after });
      if (page.events.length > 0) yield page.events;
      after = page.events.at(-1)?.seq;
      more = page.more && after !== undefined;
    }
  }

  /** The same, one by one. */
  *each(query: JournalQuery): Generator<JournalEvent> {
    for (const page of this.pages(query)) yield* page;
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
      for (const batch of this.pages({ ...query, after })) {
        if (signal?.aborted) return;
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

  #select(query: JournalQuery, order: Order): JournalEvent[] {
    return this.#rows<Row>("*", query, order).map((row) => ({
      seq: row.seq,
      time: new Date(row.time).toISOString(),
      ...JSON.parse(row.body),
      sessionId: row.session_id,
    }));
  }

  #rows<Columns>(
    columns: string,
    { sessionId, after = 0, before = Number.MAX_SAFE_INTEGER, types, limit = -1 }: JournalQuery,
    order: Order,
  ): Columns[] {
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
    const sql = `SELECT ${columns} FROM events ${index} WHERE ${conditions.join(" AND ")} ORDER BY seq ${order} LIMIT ?`;
    return this.#db.all(sql, ...values, limit);
  }
}
