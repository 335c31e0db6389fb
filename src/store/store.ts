import { join } from "node:path";
import { Database } from "./database.ts";
import { Deliveries } from "./deliveries.ts";
import { Doorbell } from "./doorbell.ts";
import { Inbox } from "./inbox.ts";
import { Journal } from "./journal.ts";
import { Locks } from "./locks.ts";
import { privateDir } from "./paths.ts";
import { Records } from "./records.ts";
import { Sessions } from "./sessions.ts";
import { Usage } from "./usage.ts";

/** All that paneward's processes share: one SQLite file, and doorbells to say that it changed. */
export class Store {
  readonly dir: string;
  readonly sessions: Sessions;
  readonly journal: Journal;
  readonly inbox: Inbox;
  readonly usage: Usage;
  readonly locks: Locks;
  readonly #db: Database;

  constructor(dir: string) {
    this.dir = privateDir(dir);
    this.#db = new Database(join(dir, "paneward.db"));
    const changed = (sessionId: string): void => this.ring(sessionId);
    this.sessions = new Sessions(this.#db, changed);
    this.journal = new Journal(this.#db, changed, (sessionId) => this.bell(sessionId));
    this.inbox = new Inbox(this.#db, changed);
    this.usage = new Usage(this.#db);
    this.locks = new Locks(dir);
  }

  records<Value>(kind: string): Records<Value> {
    return new Records(this.#db, kind);
  }

  deliveries<Payload>(kind: string): Deliveries<Payload> {
    return new Deliveries(this.#db, kind);
  }

  transaction<T>(work: () => T): T {
    return this.#db.transaction(work);
  }

  /** Rings when the session, its journal or its inbox changes; with no id, when any session's does. */
  bell(sessionId?: string): Doorbell {
    return new Doorbell(join(sessionId ? this.sessionDir(sessionId) : this.dir, "bell"));
  }

  /** Wakes the session's watcher and every follower, once the current transaction has committed. */
  ring(sessionId: string): void {
    this.#db.afterCommit(sessionId, () => {
      new Doorbell(join(this.dir, "sessions", sessionId, "bell")).ring();
      this.bell().ring();
    });
  }

  sessionDir(sessionId: string): string {
    return privateDir(this.dir, "sessions", sessionId);
  }

  /** Where the files that people send from a chat are kept. */
  attachmentsDir(): string {
    return privateDir(this.dir, "attachments");
  }

  verify(): void {
    this.#db.verify();
  }

  close(): void {
    this.#db.close();
  }
}
