import type { AgentContext, SessionUpdate, StopReason } from "@agentclientprotocol/sdk";
import { line } from "../../core/document.ts";
import { PanewardError } from "../../core/errors.ts";
import type { JournalEvent } from "../../core/events.ts";
import type { Prompt } from "../../core/prompt.ts";
import type { Request } from "../../core/request.ts";
import { isLive, type Session } from "../../core/session.ts";
import { invoke } from "../../operations/invoke.ts";
import type { Context } from "../../operations/operation.ts";
import { awaitSession } from "../../operations/revive.ts";
import type { Launched } from "../../operations/sessions/launched.ts";
import { promptBlocks } from "../../render/prompt.ts";
import { callContext } from "../call-context.ts";
import { putToClient } from "./asking.ts";
import { aside, blocksUpdate, updatesOf } from "./updates.ts";

const NOT_YOURS = "This comes from somebody else's message, so it must be answered outside this client.";

export interface Opening {
  /** The client's name for it. */
  id: string;
  client: AgentContext;
  takesForms: boolean;
  /** Undefined until the first prompt has launched it. */
  sessionId: string | undefined;
  launch: object;
  onLaunch(sessionId: string): void;
}

interface Turn {
  text: string;
  startedAt: number;
  /** The last message that the agent read was typed in its pane. */
  takenOver?: boolean;
  cancelled: boolean;
  /** Ends the wait for the job, where a prompt is left for the client's next message. */
  handBack: AbortController;
  /** The client is asked nothing until its message is in, which may be the answer. */
  sent: boolean;
  failure?: string;
}

/** One session as one client sees it. */
export class Thread {
  readonly #surface: Context;
  readonly #opening: Opening;
  readonly #closing = new AbortController();
  #sessionId: string | undefined;
  #after = 0;
  #turn: Turn | undefined;
  #asking: { promptId: string; withdraw: AbortController } | undefined;

  constructor(surface: Context, opening: Opening) {
    this.#surface = surface;
    this.#opening = opening;
    this.#sessionId = opening.sessionId;
  }

  /** Sends the session's events after `after`, and from then on each new one, also between turns. */
  follow(after: number = this.#surface.store.journal.head()): void {
    if (!this.#sessionId) return;
    this.#after = after;
    this.#catchUp(this.#surface.store.sessions.get(this.#sessionId));
    const catchUp = (session: Session): undefined => void this.#catchUp(session);
    // It ends by throwing: once the thread is closed, or the session deleted.
    awaitSession(this.#context(), this.#sessionId, catchUp, Number.POSITIVE_INFINITY).catch(() => {});
  }

  async prompt(text: string): Promise<StopReason> {
    if (this.#turn) throw new PanewardError("refused", "A turn is running.", "Wait for it, or cancel it.");
    const turn: Turn = { text, startedAt: Date.now(), cancelled: false, handBack: new AbortController(), sent: false };
    this.#turn = turn;
    try {
      const session = await this.#send(text);
      turn.sent = true;
      if (turn.cancelled) await this.cancel();
      this.#catchUp(this.#surface.store.sessions.get(session));
      await invoke("wait", { session, for: "idle" }, this.#context(turn.handBack.signal)).catch((error) => {
        if (!turn.handBack.signal.aborted) throw error;
      });
      const rested = this.#surface.store.sessions.get(session);
      this.#catchUp(rested);
      if (turn.cancelled) return "cancelled";
      const failure = isLive(rested) ? turn.failure : `${rested.name} is ${rested.state}. ${rested.reason}`;
      if (failure) throw new PanewardError("failed", failure);
      return "end_turn";
    } finally {
      this.#turn = undefined;
      this.#withdraw();
    }
  }

  /** Only the client's own turn is its to cancel. */
  async cancel(): Promise<void> {
    const turn = this.#turn;
    if (!turn) return;
    turn.cancelled = true;
    this.#withdraw();
    if (!turn.sent) return;
    const [own] = this.#requestsOf(turn);
    if (own?.intent.kind === "message" && own.status !== "delivered") {
      // One that is in the harness's own queue cannot be taken back.
      const { inbox } = this.#surface.store;
      if (own.status === "held" || own.status === "pending") inbox.mark(own, "refused", "It was cancelled.");
      return turn.handBack.abort();
    }
    await invoke("interrupt", { session: this.#sessionId }, this.#context()).finally(() => turn.handBack.abort());
  }

  close(): void {
    this.#closing.abort();
  }

  /** Returns the session's id. */
  async #send(text: string): Promise<string> {
    const context = this.#context();
    const { store } = context;
    if (this.#sessionId) {
      const { id: session, prompt } = store.sessions.get(this.#sessionId);
      if (prompt?.kind === "question") await invoke("form", { session, prompt: prompt.id, answers: text }, context);
      else await invoke("send", { session, text }, context);
      return session;
    }
    const { session, notes } = (await invoke("launch", { ...this.#opening.launch, task: text }, context)) as Launched;
    this.#sessionId = session.id;
    this.#opening.onLaunch(session.id);
    this.#update(aside([`This is ${session.name}. Watch it with: acc attach -s ${session.name}`, ...notes].join("\n")));
    this.follow(0);
    return session.id;
  }

  #catchUp(session: Session): void {
    if (this.#closing.signal.aborted) return;
    const turn = this.#turn;
    for (const event of this.#surface.store.journal.each({ sessionId: session.id, after: this.#after })) {
      this.#after = event.seq;
      if (turn && event.type === "turn_end") turn.failure = event.outcome === "failed" ? event.error : undefined;
      if (turn && event.type === "user") turn.takenOver = event.typedInPane;
      if (!turn || !isEcho(event)) for (const update of updatesOf(event, session)) this.#update(update);
    }
    const { prompt } = session;
    if (this.#asking?.promptId !== prompt?.id) this.#withdraw();
    if (turn?.sent && !turn.cancelled && prompt && prompt.audience !== "paneward" && !this.#asking) {
      void this.#ask(turn, session, prompt);
    }
  }

  async #ask(turn: Turn, session: Session, prompt: Prompt): Promise<void> {
    const withdraw = new AbortController();
    this.#asking = { promptId: prompt.id, withdraw };
    // A client that approves all would approve what somebody else began, so it only sees such a prompt, and waits on.
    if (prompt.kind !== "dialog" && !this.#leads(turn)) {
      this.#update(blocksUpdate([line(NOT_YOURS, "attention"), ...promptBlocks(prompt, session.name)]));
      return;
    }
    const answered = await putToClient(this.#context(), session, prompt, { ...this.#opening, signal: withdraw.signal });
    if (answered || withdraw.signal.aborted) return;
    this.#update(blocksUpdate(promptBlocks(prompt, session.name)));
    turn.handBack.abort();
  }

  /** The request that carries the client's words, then those that people and models have posted since. */
  #requestsOf({ text, startedAt }: Turn): Request[] {
    const all = this.#sessionId ? this.#surface.store.inbox.since(this.#sessionId, startedAt) : [];
    const requests = all.filter(({ by }) => by !== "paneward");
    // As a task or an answer they are reworded, and then come first.
    const own = requests.findIndex(({ intent }) => intent.kind === "message" && intent.text === text);
    return requests.slice(Math.max(0, own));
  }

  /** Whether the last message that the agent read is the client's. */
  #leads(turn: Turn): boolean {
    const [own, ...later] = this.#requestsOf(turn);
    const overtaken = later.some(({ intent, status }) => intent.kind === "message" && status === "delivered");
    return own?.status === "delivered" && !overtaken && !turn.takenOver;
  }

  #withdraw(): void {
    this.#asking?.withdraw.abort();
    this.#asking = undefined;
  }

  #update(update: SessionUpdate): void {
    const { client, id } = this.#opening;
    client.notify("session/update", { sessionId: id, update }).catch(() => this.close());
  }

  #context(signal: AbortSignal = this.#closing.signal): Context {
    return callContext(this.#surface, { signal: AbortSignal.any([signal, this.#closing.signal]) });
  }
}

function isEcho(event: JournalEvent): boolean {
  return event.type === "user" && !event.typedInPane;
}
