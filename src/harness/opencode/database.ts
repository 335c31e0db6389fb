import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import type { Row } from "./rows.ts";

const PAGE = { rows: 200, characters: 4 * 1024 * 1024 };

export interface SessionRow {
  id: string;
  directory: string;
  title: string | null;
  agent: string | null;
  /** JSON. */
  model: string | null;
  time_created: number;
  time_updated: number;
  time_busy: number | null;
  time_idle: number | null;
}

const SESSION_COLUMNS = "id, directory, title, agent, model, time_created, time_updated, time_busy, time_idle";

/** OpenCode's database, which all its sessions share. The logins are in it too: only `session_*` tables are read. */
export class Database {
  readonly #sqlite: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  constructor(path: string) {
    this.#sqlite = new DatabaseSync(path, { readOnly: true, timeout: 2000 });
    this.#sqlite.exec("PRAGMA cache_size = -256");
  }

  [Symbol.dispose](): void {
    this.#sqlite.close();
  }

  /** Changes with every write by anyone. */
  version(): number {
    return this.#all<{ data_version: number }>("PRAGMA data_version")[0]?.data_version ?? 0;
  }

  /** All that `work` reads is of one moment. */
  snapshot<T>(work: () => T): T {
    this.#sqlite.exec("BEGIN");
    try {
      return work();
    } finally {
      this.#sqlite.exec("COMMIT");
    }
  }

  session(id: string): SessionRow | undefined {
    return this.#all<SessionRow>(`SELECT ${SESSION_COLUMNS} FROM session_v2 WHERE id = ?`, id)[0];
  }

  /** Those that a person has written in, newest first. */
  conversations(filter: {
    id: string | null;
    cwd: string | null;
    limit: number;
  }): (SessionRow & { opening: string })[] {
    return this.#all(
      `SELECT ${SESSION_COLUMNS},
         (SELECT substr(data ->> 'text', 1, 200) FROM session_message
          WHERE session_id = s.id AND type = 'user' ORDER BY seq LIMIT 1) AS opening
       FROM session_v2 s
       WHERE parent_id IS NULL AND (?2 IS NULL OR directory = ?2) AND (id = ?1 OR ?1 IS NULL AND time_archived IS NULL
         AND EXISTS (SELECT 1 FROM session_message WHERE session_id = s.id AND type = 'user'))
       ORDER BY time_updated DESC LIMIT ?3`,
      filter.id,
      filter.cwd,
      filter.limit,
    );
  }

  /** The sessions of its subagents at any depth that have written since `time`, each with its newest row. */
  subagents(id: string, time: number): { id: string; newest: number }[] {
    return this.#all(
      `WITH RECURSIVE below(id) AS (
         SELECT id FROM session_v2 WHERE parent_id = ? UNION SELECT s.id FROM session_v2 s JOIN below ON s.parent_id = below.id)
       SELECT id, (SELECT max(seq) FROM session_message WHERE session_id = below.id) AS newest FROM below
       WHERE EXISTS (SELECT 1 FROM session_message WHERE session_id = below.id AND time_created >= ?)`,
      id,
      time,
    );
  }

  /** The last row from before `time`, or -1. */
  seqBefore(id: string, time: number): number {
    const sql = "SELECT seq FROM session_message WHERE session_id = ? AND time_created < ? ORDER BY seq DESC LIMIT 1";
    return this.#all<{ seq: number }>(sql, id, time)[0]?.seq ?? -1;
  }

  /** The newest model step or turn end, or -1. */
  lastStep(id: string): number {
    const sql = `SELECT seq FROM session_message WHERE session_id = ? AND type IN ('assistant', 'idle')
                 ORDER BY seq DESC LIMIT 1`;
    return this.#all<{ seq: number }>(sql, id)[0]?.seq ?? -1;
  }

  /** A bounded number of the rows after `seq`. */
  rowsAfter(id: string, seq: number): { rows: Row[]; full: boolean } {
    const sql = "SELECT id, seq, type, data FROM session_message WHERE session_id = ? AND seq > ? ORDER BY seq";
    const rows: Row[] = [];
    let characters = 0;
    for (const row of this.#statement(sql).iterate(id, seq)) {
      if (rows.length >= PAGE.rows || characters >= PAGE.characters) return { rows, full: true };
      characters += String(row.data).length;
      rows.push({ ...row, data: JSON.parse(String(row.data)) } as Row);
    }
    return { rows, full: false };
  }

  row(messageId: string): Row["data"] | undefined {
    const [row] = this.#all<{ data: string }>("SELECT data FROM session_message WHERE id = ?", messageId);
    return row && JSON.parse(row.data);
  }

  /** The first message of each of the last turns, newest first. One that steered a running turn starts none. */
  turnStarts(id: string, limit: number): string[] {
    const sql = `SELECT id FROM session_message m WHERE session_id = ?1 AND type = 'user' AND coalesce((
                   SELECT type = 'idle' OR type = 'assistant' AND coalesce(data ->> 'finish', 'error') = 'error'
                   FROM session_message WHERE session_id = ?1 AND seq < m.seq AND type IN ('user', 'assistant', 'idle')
                   ORDER BY seq DESC LIMIT 1), true)
                 ORDER BY seq DESC LIMIT ?2`;
    return this.#all<{ id: string }>(sql, id, limit).map((row) => row.id);
  }

  /** What has been submitted since `time` and not yet taken up. */
  inbox(id: string, time: number): { text: string | null; time_created: number }[] {
    const sql = `SELECT payload ->> 'text' AS text, time_created FROM session_inbox
                 WHERE session_id = ? AND type IN ('user', 'compaction') AND time_created >= ?`;
    return this.#all(sql, id, time);
  }

  /** Background work that was cancelled, where the agent has not been told yet. */
  cancelledJobs(id: string): string[] {
    const sql = `SELECT coalesce(payload ->> '$.metadata.childID', payload ->> '$.metadata.shellID') AS job
                 FROM session_inbox WHERE session_id = ? AND payload ->> '$.metadata.state' = 'cancelled'`;
    return this.#all<{ job: string }>(sql, id).map(({ job }) => job);
  }

  #all<Result>(sql: string, ...parameters: SQLInputValue[]): Result[] {
    return this.#statement(sql).all(...parameters) as Result[];
  }

  #statement(sql: string): StatementSync {
    const statement = this.#statements.get(sql) ?? this.#sqlite.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}
