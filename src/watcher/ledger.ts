import type { EventBody } from "../core/events.ts";
import type { Request, RequestStatus } from "../core/request.ts";
import { maskEvent, maskText } from "../core/secrets.ts";
import type { Session } from "../core/session.ts";
import { oneLine } from "../core/text.ts";
import type { Store } from "../store/store.ts";
import { FRESH_MEMORY, type Memory, memories } from "./memory.ts";

/** One session's share of the store, as its watcher writes it. */
export class Ledger {
  readonly store: Store;
  readonly id: string;
  #memory: Memory;

  constructor(store: Store, id: string) {
    this.store = store;
    this.id = id;
    this.#memory = memories(store).get(id) ?? FRESH_MEMORY;
  }

  get memory(): Readonly<Memory> {
    return this.#memory;
  }

  session(): Session {
    return this.store.sessions.get(this.id);
  }

  /** Runs `work` and stores the memory in one transaction. If that fails, the memory is as it was. */
  commit<T>(work: () => T): T {
    const before = this.#memory;
    try {
      return this.store.transaction(() => {
        const result = work();
        if (this.#memory !== before) memories(this.store).set(this.id, this.#memory, this.id);
        return result;
      });
    } catch (error) {
      this.#memory = before;
      throw error;
    }
  }

  /** For use inside `commit`. */
  remember(change: Partial<Memory>): void {
    this.#memory = { ...this.#memory, ...change };
  }

  update(change: Partial<Session>): void {
    this.store.sessions.update(this.id, change);
  }

  /** Whoever sent a message that was held or queued has long been told that it would go in, so its loss is announced. */
  mark(request: Request, status: RequestStatus, reason: string | null = null): void {
    this.store.inbox.mark(request, status, reason);
    const { intent } = request;
    // One that is pending again, as after a suspension, has a reason.
    const promised = request.status === "queued" || request.reason !== null;
    if (intent.kind !== "message" || !promised || (status !== "refused" && status !== "unconfirmed")) return;
    const fate = status === "refused" ? "never went in" : "may not have gone in";
    this.emit({
      type: "notice",
      level: "warning",
      text: `The message "${oneLine(maskText(intent.text), 80)}" ${fate}. ${reason}`,
    });
  }

  emit(event: EventBody): void {
    this.store.journal.append(this.id, maskEvent(event));
  }
}
