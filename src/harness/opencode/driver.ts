import { PanewardError } from "../../core/errors.ts";
import type { Delivery, Driver, Fact, OpenDriver, Reading, Typist, Worker } from "../../core/harness.ts";
import type { Answer, PromptContent } from "../../core/prompt.ts";
import type { ReviewTarget } from "../../core/request.ts";
import type { Screen } from "../../core/terminal.ts";
import type { ToolCall } from "../../core/tool-call.ts";
import { type Composer, restoreDraft, sendMessage } from "../shared/composer.ts";
import { composerOf, REDRAW_MS } from "./composer.ts";
import { Database, type SessionRow } from "./database.ts";
import { KEYS, linkDir, type Order, readNote, type View, writeNote } from "./link.ts";
import { databasePath } from "./locations.ts";
import { type Cursor, readConversation, type Standing } from "./log.ts";
import { formOrder, permissionOrder, planOrder } from "./prompts.ts";
import { readingOf } from "./reading.ts";
import { agentShown } from "./screen.ts";
import { toolCalls } from "./tools.ts";

const MOST_AGENTS = 20;

class OpenCodeDriver implements Driver {
  readonly #worker: Worker;
  readonly #link: string;
  readonly #cursor: Cursor;
  readonly #composer: Composer = composerOf({
    view: () => this.#view,
    queued: () => this.#standing?.queued ?? [],
    dispatch: (typist, command) => this.#order(typist, { do: "dispatch", command }),
  });
  #openDatabase: Database | undefined;
  #view: View | undefined;
  #standing: Standing | undefined;
  #asked: ToolCall[] = [];
  /** What the last complete read saw, and the settings told last. */
  #seen = { state: "", settings: "" };

  constructor(worker: Worker, cursor: Cursor) {
    this.#worker = worker;
    this.#link = linkDir(worker.sessionDir);
    this.#cursor = cursor;
  }

  watchedPaths(): string[] {
    // The plugin hears of a change some 20 ms late. But every conversation writes to the database, so an idle one does not watch it.
    return this.#standing?.working ? [this.#link, `${databasePath(this.#worker.env)}-wal`] : [this.#link];
  }

  read(): { facts: Fact[]; more: boolean } {
    // Read first, the view is never newer than the rows: a prompt cannot overtake what led up to it.
    this.#view = readNote(this.#link, "view");
    const { sessionId, permission, contextWindow, running = false } = this.#view ?? {};
    const state = sessionId && [sessionId, permission?.id, contextWindow, running, this.#database.version()].join();
    if (!sessionId || !state || state === this.#seen.state) return { facts: [], more: false };
    return this.#database.snapshot(() => {
      const session = this.#database.session(sessionId);
      if (!session) return { facts: [], more: false };
      const source = permission?.source;
      const parts = (source && this.#database.row(source.messageID)?.content) ?? [];
      this.#asked = parts.flatMap((part) => (part.type === "tool" && part.id === source?.id ? toolCalls(part) : []));
      const { facts, more, standing } = readConversation(this.#database, this.#cursor, session, {
        startedAt: this.#worker.startedAt,
        running,
      });
      this.#standing = standing;
      if (!more) this.#seen.state = state;
      return { facts: [...this.#newSettings(session), ...facts], more };
    });
  }

  cursor(): Cursor {
    return structuredClone(this.#cursor);
  }

  look(screen: Screen): Reading {
    return readingOf(screen, { view: this.#view, standing: this.#standing, asked: this.#asked });
  }

  async send(typist: Typist, text: string): Promise<Delivery> {
    const reachable = () => this.#composer.read(typist.screen) || typist.reading.state === "waiting";
    if (await typist.within(REDRAW_MS, reachable)) return sendMessage(typist, this.#composer, text);
    return { status: "held", reason: "Someone has a menu or shell mode open in the pane. Close it there with Escape." };
  }

  async answer(typist: Typist, prompt: PromptContent, answer: Answer): Promise<void> {
    const key = () => (typist.reading.state === "waiting" ? typist.reading.key : undefined);
    const asked = key();
    const { permission, form } = this.#view ?? {};
    let order: Order;
    if (prompt.kind === "plan" && asked) order = planOrder(asked, answer);
    else if (prompt.kind === "question" && form && form.id === asked) order = formOrder(form, answer);
    else if (prompt.kind === "permission" && permission && permission.id === asked) {
      order = permissionOrder(permission, prompt.choices, answer);
    } else throw new PanewardError("refused", "That prompt is no longer waiting, or only keys can answer it.");

    const modeBefore = readNote(this.#link, "mode") ?? this.#worker.permissionMode;
    if (answer.kind === "approve") writeNote(this.#link, "mode", answer.mode);
    await this.#order(typist, order).catch((error) => {
      if (error.code === "refused") writeNote(this.#link, "mode", modeBefore);
      throw error;
    });
    await typist.until("the prompt to close", () => key() !== asked);
    if (order.do !== "settle" || !order.next) return;
    await typist.until("the answer to reach the agent", () => hasLogged(typist, "user"));
    await this.#showAgent(typist, order.next.agent);
  }

  restoreDraft(typist: Typist, draft: string): Promise<void> {
    return restoreDraft(typist, this.#composer, draft);
  }

  interrupt(typist: Typist): Promise<void> {
    return this.#order(typist, { do: "interrupt" });
  }

  async exit(typist: Typist): Promise<void> {
    if (!this.#view?.sessionId) throw new PanewardError("refused", "OpenCode has not started yet.");
    await this.#post(typist, { do: "exit" });
  }

  async compact(typist: Typist): Promise<void> {
    this.#shownConversation();
    await this.#order(typist, { do: "compact" });
    await typist.until("the compaction to begin", () => this.#standing?.working || hasLogged(typist, "turn_end"));
  }

  async review(typist: Typist, target: ReviewTarget): Promise<void> {
    this.#shownConversation();
    await this.#order(typist, { do: "review", target: reviewArgument(target) });
    await typist.until("the review to begin", () => hasLogged(typist, "user"));
  }

  async rewind(typist: Typist, turns: number): Promise<void> {
    const starts = this.#database.turnStarts(this.#shownConversation(), turns);
    const messageId = starts[turns - 1];
    if (!messageId) throw new PanewardError("refused", `The conversation has only ${starts.length} of ${turns} turns.`);
    await this.#order(typist, { do: "rewind", messageId });
    await typist.until("the turns to leave the log", () => !this.#database.row(messageId));
  }

  get #database(): Database {
    this.#openDatabase ??= new Database(databasePath(this.#worker.env));
    return this.#openDatabase;
  }

  #newSettings({ id, agent, model }: SessionRow): Fact[] {
    const selected: { providerID: string; id: string; variant?: string } | null = JSON.parse(model ?? "null");
    const mode = readNote(this.#link, "mode");
    const settings: Fact = {
      type: "settings",
      conversationId: id,
      model: selected ? `${selected.providerID}/${selected.id}` : undefined,
      // Resuming with an effort that the model lacks would fail.
      effort: selected?.variant && selected.variant !== "default" ? selected.variant : null,
      permissionMode: agent === "plan" ? "plan" : mode === "plan" ? "default" : mode,
      contextWindow: this.#view?.contextWindow || undefined,
    };
    const known = this.#seen.settings;
    this.#seen.settings = JSON.stringify(settings);
    return known === this.#seen.settings ? [] : [settings];
  }

  #shownConversation(): string {
    const { sessionId, home } = this.#view ?? {};
    if (sessionId && !home) return sessionId;
    throw new PanewardError("refused", "The pane shows a new conversation, with nothing in it yet.");
  }

  /** The box follows the conversation's agent unless a person has picked one there, which the next message would get. */
  async #showAgent(typist: Typist, agent: string): Promise<void> {
    const settled = () => (agentShown(typist.screen)?.toLowerCase() ?? agent) === agent;
    for (let step = 0; step < MOST_AGENTS && !(await typist.within(REDRAW_MS, settled)); step++) {
      await this.#order(typist, { do: "dispatch", command: "agent.cycle" });
    }
  }

  async #order(typist: Typist, order: Order): Promise<void> {
    const id = await this.#post(typist, order);
    const { error } = await typist.until("OpenCode to act", () => this.#view?.done?.orderId === id && this.#view.done);
    if (error) throw new PanewardError("refused", `OpenCode refused: ${error}`);
  }

  async #post(typist: Typist, order: Order): Promise<string> {
    const id = `${process.pid}-${process.hrtime.bigint()}`;
    writeNote(this.#link, "order", { ...order, id });
    await typist.press(KEYS.order.tmux);
    return id;
  }
}

function hasLogged({ logged }: Typist, type: Fact["type"]): boolean {
  return logged.some((fact) => fact.type === type);
}

/** OpenCode's review hands this to the model, and takes nothing to mean the uncommitted changes. */
function reviewArgument(target: ReviewTarget): string {
  if (target.kind === "branch") return target.base;
  if (target.kind === "commit") return target.sha;
  return target.kind === "custom" ? target.instructions : "";
}

const openDriver: OpenDriver = (worker, cursor) => new OpenCodeDriver(worker, structuredClone(cursor ?? {}) as Cursor);
export default openDriver;
