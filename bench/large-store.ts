import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { Session } from "../src/core/session.ts";
import type { Store } from "../src/store/store.ts";
import type { Row } from "./row.ts";

const SIZES = [10_000, 100_000];
const EVENTS_EACH = 100;

/** Fills the store with ended copies of a session, and measures at each size. */
export async function atEachStoreSize(
  store: Store,
  like: Session,
  measure: (size: string) => Promise<Row[]>,
): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [index, sessions] of SIZES.entries()) {
    fill(store, like, SIZES[index - 1] ?? 0, sessions);
    const events = sessions * EVENTS_EACH;
    rows.push(...(await measure(`${sessions.toLocaleString("en")} sessions, ${events.toLocaleString("en")} events`)));
  }
  return rows;
}

function fill(store: Store, like: Session, from: number, to: number): void {
  const db = new DatabaseSync(join(store.dir, "paneward.db"), { timeout: 60_000 });
  const ended = { ...like, state: "ended", pane: null, watcherPid: null, conversationId: null };
  const numbers = (first: number, count: number): string =>
    `WITH RECURSIVE n(i) AS (SELECT ${first} UNION ALL SELECT i + 1 FROM n WHERE i + 1 < ${first + count})`;
  db.prepare(
    `${numbers(from, to - from)} INSERT INTO sessions (id, name, state, updated_at, data)
     SELECT 'old' || i, 'old' || i, 'ended', ? - i, json_set(?, '$.id', 'old' || i, '$.name', 'old' || i) FROM n`,
  ).run(Date.now(), JSON.stringify(ended));
  db.prepare(
    `${numbers(from * EVENTS_EACH, (to - from) * EVENTS_EACH)} INSERT INTO events (session_id, time, type, body)
     SELECT 'old' || (i / ${EVENTS_EACH}), ?, 'assistant', ? FROM n`,
  ).run(Date.now(), JSON.stringify({ type: "assistant", text: "word ".repeat(10) }));
  db.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  db.close();
}
