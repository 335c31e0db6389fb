import { reportError } from "../../../core/errors.ts";
import { maskText } from "../../../core/secrets.ts";
import type { Route } from "../../../core/session.ts";
import { DAY_MS } from "../../../core/time.ts";
import type { Deliveries } from "../../../store/deliveries.ts";
import type { Store } from "../../../store/store.ts";
import { payloadOf } from "../buttons.ts";
import type { Payload } from "../host.ts";
import { markShown } from "../shown.ts";
import { coalesce, type Message } from "./coalesce.ts";
import { isChatter, messageLimit, type Note } from "./note.ts";

/** Telegram takes 20 messages a minute in a group. Chatter uses 15 at most, so a prompt finds room. */
const CHATTER_GAP_MS = 4000;
/** A permission is drawn just after its tool call is logged, and should not find the call in its way. */
const STEP_LINGER_MS = 50;
const MAX_BACKOFF_MS = 60_000;
/** How long a note is tried for. A prompt is tried for as long as it waits. */
const PATIENCE_MS = DAY_MS;

/** Rejects unless the channel has taken the message. `quietly` asks for no notification. */
export type Send = (route: Route, payload: Payload, quietly: boolean) => Promise<void>;

/** The notes for one conversation, sent one message at a time. */
export class Lane {
  readonly #store: Store;
  readonly #stored: Deliveries<Note>;
  readonly #send: Send;
  readonly #warn: (message: string) => void;
  #waiting: Note[] = [];
  #chatterAt = 0;
  #retryAt = 0;
  #failures = 0;
  #timer: NodeJS.Timeout | undefined;
  #sending: Promise<void> | undefined;
  #closed = false;

  constructor(store: Store, stored: Deliveries<Note>, send: Send, warn: (message: string) => void) {
    this.#store = store;
    this.#stored = stored;
    this.#send = send;
    this.#warn = warn;
  }

  add(notes: Note[]): void {
    this.#waiting = this.#waiting.concat(notes);
    this.#advance();
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    await this.#sending;
  }

  #advance(): void {
    clearTimeout(this.#timer);
    if (this.#closed || this.#sending || this.#waiting.length === 0) return;
    const wait = Math.max(this.#retryAt, this.#dueAt()) - Date.now();
    if (wait > 0) {
      this.#timer = setTimeout(() => this.#advance(), wait);
      return;
    }
    this.#sending = this.#sendNext()
      .catch((error) => this.#backOff(reportError(error).message))
      .finally(() => {
        this.#sending = undefined;
        this.#advance();
      });
  }

  #dueAt(): number {
    if (!this.#waiting.every(isChatter)) return 0;
    const { rank, postedAt } = this.#waiting[0] as Note;
    return Math.max(this.#chatterAt, rank === "step" ? postedAt + STEP_LINGER_MS : 0);
  }

  async #sendNext(): Promise<void> {
    this.#remove(this.#waiting.filter((note) => this.#isStale(note)));
    const [oldest] = this.#waiting;
    if (!oldest) return;
    const message = coalesce(this.#waiting, messageLimit(oldest.route));
    const quietly = message.notes.every(isChatter);
    if (quietly) this.#chatterAt = Date.now() + CHATTER_GAP_MS;
    const { sessionId, promptId } = message.notes.at(-1) as Note;
    const accepted = await this.#offer(oldest.route, message, quietly);
    this.#failures = 0;
    if (accepted && sessionId && promptId) markShown(this.#store, sessionId, promptId);
    this.#remove(message.notes);
  }

  /** A channel that calls a message malformed will always do so, and must not hold up the ones behind it. */
  async #offer(route: Route, message: Message, quietly: boolean): Promise<boolean> {
    try {
      await this.#send(route, payloadOf(message.text, message.buttons), quietly);
      return true;
    } catch (error) {
      const reason = reportError(error).message;
      if (!/\bBad Request\b|Invalid Form Body/i.test(reason)) throw error;
      this.#warn(`${route.channel} refused a message for ${route.to}: ${maskText(reason)}`);
      return Boolean(message.buttons?.length) && this.#offer(route, { ...message, buttons: [] }, quietly);
    }
  }

  #backOff(reason: string): void {
    const asked = Number(/retry after (\d+)/i.exec(reason)?.[1] ?? 0) * 1000;
    const wait = Math.max(asked, Math.min(1000 * 2 ** this.#failures++, MAX_BACKOFF_MS));
    this.#retryAt = Date.now() + wait;
    this.#warn(`A chat message was not sent, and is tried again in ${wait / 1000} s: ${maskText(reason)}`);
  }

  #isStale({ sessionId, promptId, postedAt }: Note): boolean {
    if (!sessionId || !promptId) return this.#failures > 0 && Date.now() - postedAt > PATIENCE_MS;
    return this.#store.sessions.withIdPrefix(sessionId, 1)[0]?.prompt?.id !== promptId;
  }

  #remove(notes: Note[]): void {
    if (notes.length === 0) return;
    const gone = new Set(notes);
    this.#waiting = this.#waiting.filter((note) => !gone.has(note));
    this.#store.transaction(() => {
      for (const note of notes) this.#stored.delete(note.id);
    });
  }
}
