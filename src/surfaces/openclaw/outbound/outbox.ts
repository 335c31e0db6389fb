import { randomUUID } from "node:crypto";
import { type Block, line } from "../../../core/document.ts";
import type { Route, Session } from "../../../core/session.ts";
import { toMarkdown } from "../../../render/markdown.ts";
import { splitMarkdown } from "../../../render/split.ts";
import type { Deliveries } from "../../../store/deliveries.ts";
import type { Store } from "../../../store/store.ts";
import { mintButtons } from "../buttons.ts";
import { conversationOf } from "../routes.ts";
import { Lane, type Send } from "./lane.ts";
import { type Note, noteLimit, type Rank } from "./note.ts";

export interface Letter {
  route: Route;
  session?: Pick<Session, "id" | "name">;
  rank: Rank;
  blocks: Block[];
  promptId?: string;
}

/** Everything on its way to a chat. It is stored until the channel has taken it, so a restart loses nothing. */
export class Outbox {
  readonly #store: Store;
  readonly #stored: Deliveries<Note>;
  readonly #send: Send;
  readonly #warn: (message: string) => void;
  readonly #lanes = new Map<string, Lane>();
  #closed = false;

  constructor(store: Store, send: Send, warn: (message: string) => void) {
    this.#store = store;
    this.#stored = store.deliveries("chat");
    this.#send = send;
    this.#warn = warn;
    this.#enqueue(this.#stored.pending().map(({ payload }) => payload));
  }

  /** Stores the letters in one transaction with whatever `write` changes to produce them, then sends them. */
  post(write: () => Letter[]): void {
    this.#enqueue(this.#store.transaction(() => write().flatMap((letter) => this.#save(letter))));
  }

  /** Waits for the sends under way, so that none is repeated after a restart. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#lanes.values()].map((lane) => lane.close()));
  }

  #save({ route, session, rank, blocks, promptId }: Letter): Note[] {
    const title = toMarkdown([line(session?.name ?? "", "heading")]);
    const sessionId = session?.id ?? null;
    return splitMarkdown(toMarkdown(blocks), noteLimit(route)).map((text, index, parts) => {
      const buttons = index === parts.length - 1 ? mintButtons(this.#store, route, blocks) : [];
      const note = { id: randomUUID(), route, sessionId, title, rank, text, buttons, promptId, postedAt: Date.now() };
      this.#stored.add(note.id, sessionId, note);
      return note;
    });
  }

  #enqueue(notes: Note[]): void {
    if (this.#closed) return;
    for (const [conversation, batch] of Map.groupBy(notes, (note) => conversationOf(note.route))) {
      const lane = this.#lanes.get(conversation) ?? new Lane(this.#store, this.#stored, this.#send, this.#warn);
      this.#lanes.set(conversation, lane);
      lane.add(batch);
    }
  }
}
