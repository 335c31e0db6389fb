import type { Fact } from "../../core/harness.ts";
import type { Database, SessionRow } from "./database.ts";
import { endAbortedTurn, readRows, type Thread, threadAfter } from "./rows.ts";

/** By session id: each conversation that the pane has shown, and each subagent. */
export type Cursor = Record<string, Thread>;

/** Where a conversation stands, as of the rows read so far. */
export interface Standing {
  session: SessionRow;
  thread: Thread;
  working: boolean;
  /** Messages that wait for the running step to end. */
  queued: string[];
}

/** Reads the next piece of a conversation and of its subagents, and moves the cursor on. */
export function readConversation(
  database: Database,
  cursor: Cursor,
  session: SessionRow,
  { startedAt, running }: { startedAt: number; running: boolean },
): { facts: Fact[]; more: boolean; standing: Standing } {
  // A fork's copied rows are older than the fork.
  const since = Math.max(startedAt, session.time_created);
  let more = false;
  const threadOf = (id: string): Thread => {
    cursor[id] ??= threadAfter(database.seqBefore(id, since));
    return cursor[id];
  };
  const read = (id: string): Fact[] => {
    const thread = threadOf(id);
    const { rows, full } = database.rowsAfter(id, thread.seq);
    const facts = rows.length > 0 ? readRows(thread, rows, database.lastStep(id)) : [];
    more ||= full && thread.seq === rows.at(-1)?.seq;
    return facts;
  };

  const subagentUsage = database
    .subagents(session.id, since)
    .filter(({ id, newest }) => newest > threadOf(id).seq)
    .flatMap(({ id }) => read(id))
    .flatMap((fact) => (fact.type === "usage" ? [{ ...fact, subagent: true }] : []));
  const facts = [...subagentUsage, ...read(session.id)];

  // A turn that an earlier process never ended is not running.
  const thread = threadOf(session.id);
  for (const job of database.cancelledJobs(session.id)) delete thread.jobs[job];
  const abortedAt = running ? 0 : (thread.abortedAt ?? 0);
  const restingSince = Math.max(session.time_idle ?? 0, abortedAt, startedAt);
  if (abortedAt > (session.time_idle ?? 0)) facts.push(...endAbortedTurn(thread));
  const busySince = (session.time_busy ?? 0) > restingSince ? session.time_busy : null;
  const inbox = database.inbox(session.id, restingSince);
  const queued = inbox.flatMap(({ text, time_created }) =>
    text && busySince && time_created > busySince ? [text] : [],
  );
  const working = more || busySince !== null || inbox.length > 0;
  return { facts, more, standing: { session, thread, working, queued } };
}
