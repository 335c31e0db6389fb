import { PanewardError } from "../core/errors.ts";
import type { Session, SessionState } from "../core/session.ts";
import type { Database } from "./database.ts";

export const LIVE_STATES: SessionState[] = ["starting", "working", "waiting", "idle", "paused"];

export class Sessions {
  readonly #db: Database;
  readonly #changed: (id: string) => void;

  constructor(db: Database, changed: (id: string) => void) {
    this.#db = db;
    this.#changed = changed;
  }

  create(session: Session): void {
    this.#db.run(
      "INSERT INTO sessions (name, state, updated_at, conversation_id, data, id) VALUES (?, ?, ?, ?, ?, ?)",
      ...columnsOf(session),
    );
    this.#changed(session.id);
  }

  get(id: string): Session {
    const [session] = this.#select("WHERE id = ?", id);
    if (!session) throw new PanewardError("not_found", `There is no session ${id}.`, "See them with: acc list");
    return session;
  }

  /** Changes only the fields given, on the session as it is stored now. */
  update(id: string, change: Partial<Session> | ((current: Session) => Partial<Session>)): Session {
    return this.#db.transaction(() => {
      const current = this.get(id);
      const session = {
        ...current,
        updatedAt: Date.now(),
        ...(typeof change === "function" ? change(current) : change),
      };
      this.#db.run(
        "UPDATE sessions SET name = ?, state = ?, updated_at = ?, conversation_id = ?, data = ? WHERE id = ?",
        ...columnsOf(session),
      );
      this.#changed(id);
      return session;
    });
  }

  /** Takes its events, requests, usage, deliveries and records with it. */
  delete(id: string): void {
    this.#db.run("DELETE FROM sessions WHERE id = ?", id);
  }

  /** The session that has this name now, else the last that had it. */
  named(name: string): Session | undefined {
    return (
      this.#select("WHERE name = ? AND state != 'ended'", name)[0] ??
      this.#select("WHERE name = ? ORDER BY updated_at DESC LIMIT 1", name)[0]
    );
  }

  withIdPrefix(prefix: string, limit: number): Session[] {
    return this.#select("WHERE id >= ? AND id < ? LIMIT ?", prefix, `${prefix}\uffff`, limit);
  }

  withConversation(conversationId: string): Session | undefined {
    return this.#select("WHERE conversation_id = ? ORDER BY updated_at DESC LIMIT 1", conversationId)[0];
  }

  /** Newest first within each state; `limit` holds for each state too. */
  inStates(states: SessionState[], { limit = -1, since = 0 }: { limit?: number; since?: number } = {}): Session[] {
    return states.flatMap((state) =>
      this.#select("WHERE state = ? AND updated_at >= ? ORDER BY updated_at DESC LIMIT ?", state, since, limit),
    );
  }

  live(): Session[] {
    return this.inStates(LIVE_STATES);
  }

  /** Counting takes time in proportion, so it stops at `limit`. */
  count(state: SessionState, limit = -1): number {
    const sql = "SELECT count(*) AS n FROM (SELECT 1 FROM sessions WHERE state = ? LIMIT ?)";
    return this.#db.get<{ n: number }>(sql, state, limit)?.n ?? 0;
  }

  withWorktrees(): Session[] {
    return this.#select("WHERE data ->> 'worktree' IS NOT NULL ORDER BY updated_at DESC");
  }

  #select(clauses: string, ...values: (string | number)[]): Session[] {
    return this.#db
      .all<{ data: string }>(`SELECT data FROM sessions ${clauses}`, ...values)
      .map((row) => JSON.parse(row.data));
  }
}

function columnsOf(session: Session): (string | number | null)[] {
  return [session.name, session.state, session.updatedAt, session.conversationId, JSON.stringify(session), session.id];
}
