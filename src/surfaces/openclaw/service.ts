import type { JournalEvent } from "../../core/events.ts";
import { DAY_MS } from "../../core/time.ts";
import { answersItself } from "../../core/unattended.ts";
import type { Release } from "../../store/locks.ts";
import { pruneButtons } from "./buttons.ts";
import { takeAskedExit } from "./exits.ts";
import { pruneAttachments } from "./inbound/attachments.ts";
import { autoAnswer } from "./orchestrator/auto-answer.ts";
import { Wakes } from "./orchestrator/wakes.ts";
import type { Send } from "./outbound/lane.ts";
import { hasNotices, takeNotices } from "./outbound/notices.ts";
import { type Letter, Outbox } from "./outbound/outbox.ts";
import { letterAbout } from "./outbound/stream.ts";
import type { Plugin } from "./plugin.ts";
import { routeOf } from "./routes.ts";
import { announceUpdate, offerUpdate } from "./updates.ts";

const TICK_MS = 60_000;

/** The plugin's one long-lived part: it follows the journal into chats, wakes the orchestrator and runs the tick. */
export class Service {
  readonly #plugin: Plugin;
  readonly #send: Send;
  readonly #stopping = new AbortController();
  #stopListening: (() => void) | undefined;
  #release: Release | null = null;
  #outbox: Outbox | undefined;
  #wakes: Wakes | undefined;
  #ticker: NodeJS.Timeout | undefined;

  constructor(plugin: Plugin, send: Send) {
    this.#plugin = plugin;
    this.#send = send;
  }

  start(): void {
    const relay = (): void => this.#plugin.inBackground(this.#relay());
    this.#stopListening = this.#plugin.store.bell().listen(relay);
    relay();
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#stopListening?.();
    clearInterval(this.#ticker);
    await this.#outbox?.close();
    this.#release?.();
  }

  /** One gateway serves a store. Another, such as this one's successor in a reload, stands by for the lock. */
  #takeOver(): void {
    const plugin = this.#plugin;
    this.#release = plugin.store.locks.take("gateway");
    if (!this.#release) return;
    this.#outbox = new Outbox(plugin.store, this.#send, (message) => plugin.host.logger.warn(message));
    this.#wakes = new Wakes(plugin, this.#outbox, this.#stopping.signal);
    this.#wakes.advance();
    plugin.inBackground(plugin.publishSettings());
    announceUpdate(plugin, plugin.host.version);
    this.#ticker = setInterval(() => plugin.inBackground(this.#tick()), TICK_MS);
    // After a reboot, the sessions that it ended are noticed at once.
    plugin.inBackground(this.#tick());
  }

  async #relay(): Promise<void> {
    if (this.#stopping.signal.aborted) return;
    if (!this.#release) this.#takeOver();
    if (!this.#outbox) return;
    const { store } = this.#plugin;
    if (hasNotices(store)) this.#outbox.post(() => takeNotices(store, this.#plugin.settings));

    const cursors = store.records<number>("chat-cursor");
    // A first start leaves the past alone.
    if (cursors.get("journal") === undefined) cursors.set("journal", store.journal.head());
    const { events, more } = store.journal.page({ after: cursors.get("journal") });
    const last = events.at(-1);
    if (!last) return;
    this.#outbox.post(() => {
      cursors.set("journal", last.seq);
      return this.#lettersAbout(events);
    });
    this.#wakes?.advance();
    if (more) store.bell().ring();
  }

  #lettersAbout(events: JournalEvent[]): Letter[] {
    const plugin = this.#plugin;
    const { settings } = plugin;
    return [...Map.groupBy(events, (event) => event.sessionId)].flatMap(([id, own]) => {
      const session = plugin.store.sessions.get(id);
      const route = routeOf(session, settings);
      return own.flatMap((event) => {
        this.#wakes?.consider(event, session);
        const { prompt } = session;
        if (event.type === "prompt" && prompt?.id === event.prompt.id && prompt.kind === "question") {
          if (prompt.audience === "paneward" && answersItself(session.unattended)) {
            plugin.inBackground(autoAnswer(plugin, session, prompt, this.#stopping.signal));
          }
        }
        if (takeAskedExit(plugin.store, event, route) || !route) return [];
        return letterAbout(event, session, route) ?? [];
      });
    });
  }

  async #tick(): Promise<void> {
    const plugin = this.#plugin;
    const chores = plugin.store.records<number>("chat-chores");
    const now = Date.now();
    if (now - (chores.get("daily") ?? 0) > DAY_MS) {
      chores.set("daily", now);
      pruneButtons(plugin.store, now);
      plugin.inBackground(pruneAttachments(plugin.store, now));
      plugin.inBackground(offerUpdate(plugin));
    }
    await plugin.run("tick", {});
  }
}
