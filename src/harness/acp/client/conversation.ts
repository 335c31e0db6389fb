import { setImmediate as nextTask } from "node:timers/promises";
import { type ClientContext, RequestError, type SessionNotification, type StopReason } from "@agentclientprotocol/sdk";
import { reportError } from "../../../core/errors.ts";
import type { AgentEvent } from "../../../core/events.ts";
import { type Answer, describeAnswer, isRejection, type PromptContent } from "../../../core/prompt.ts";
import type { Agent } from "../agents.ts";
import type { Launch, Standing } from "../link.ts";
import { Desk } from "./desk.ts";
import { stopInBackground } from "./qwen.ts";
import { expected } from "./requests.ts";
import { AgentSession } from "./session.ts";
import { type Audience, Transcript } from "./transcript.ts";
import { type TurnUsage, turnMeter } from "./turn-usage.ts";

export interface Pane extends Audience {
  stand(standing: Standing): void;
  /** Shows how a prompt was answered. */
  answered(words: string): void;
  clear(): void;
}

type Ending = Omit<AgentEvent & { type: "turn_end" }, "type">;

/** An agent drops a cancellation that comes before it has begun the turn. */
const CANCEL_AGAIN_MS = 1000;
/** How long after its background work an agent is given to begin a turn about it. */
const OWN_TURN_MS = 3000;
const AUTH_REQUIRED = -32000;
const GO_AHEAD = "Your plan is approved. Go ahead and implement it.";
const ENDINGS: Record<StopReason, Ending> = {
  end_turn: { outcome: "completed" },
  cancelled: { outcome: "interrupted" },
  max_tokens: { outcome: "failed", error: "The model reached its limit of tokens." },
  max_turn_requests: { outcome: "failed", error: "The agent reached its limit of requests for one turn." },
  refusal: { outcome: "failed", error: "The model refused to go on." },
};

/** Runs turns one after another. Feedback and a plan's approval carry a turn on, though the agent gets them as prompts. */
export class Conversation {
  readonly cwd: string;
  readonly session: AgentSession;
  readonly transcript: Transcript;
  readonly desk: Desk = new Desk(() => this.#publish());
  readonly #peer: ClientContext;
  readonly #agent: Agent;
  readonly #pane: Pane;
  readonly #meter: ReturnType<typeof turnMeter>;
  /** The work in hand, then what waits for it. */
  readonly #jobs: Promise<void>[] = [];
  #cancelling: NodeJS.Timeout | undefined;
  #feedback: string | undefined;
  #ownTurn: PromiseWithResolvers<void> | undefined;

  constructor(peer: ClientContext, agent: Agent, launch: Launch, pane: Pane) {
    this.cwd = launch.cwd;
    this.#peer = peer;
    this.#agent = agent;
    this.#meter = turnMeter(agent);
    this.#pane = pane;
    this.transcript = new Transcript(pane);
    this.session = new AgentSession(peer, agent, launch, (fact) => {
      if (fact.type === "settings" && fact.model) this.transcript.model = fact.model;
      pane.tell(fact);
    });
  }

  get busy(): boolean {
    return this.#jobs.length > 0;
  }

  async open(resume: Launch["resume"]): Promise<void> {
    await this.session.open(resume);
    this.#publish();
  }

  /** `sent` is what the agent gets. */
  say(text: string, sent: string): void {
    this.#enqueue(async () => {
      this.transcript.flush();
      this.#pane.tell({ type: "user", text });
      this.#end(await this.#turn(sent));
    });
  }

  compact(): void {
    this.#enqueue(async () => {
      const ending = await this.#prompt(this.#agent.compactCommand ?? "");
      const text = ending.error ?? this.transcript.takeWords();
      if (text) this.#pane.tell({ type: "notice", level: ending.error ? "warning" : "info", text });
      if (ending.outcome === "completed") this.#pane.tell({ type: "compacted" });
    });
  }

  startAfresh(): void {
    this.#enqueue(async () => {
      await this.session.open(null);
      this.#pane.clear();
    });
  }

  /** Resolves once the work in hand has ended. */
  async interrupt(): Promise<void> {
    this.#feedback = undefined;
    this.#cancel();
    for (const [callId, tool] of this.transcript.background) {
      this.#peer.request(...stopInBackground(this.session.id, tool)).catch((error) => this.#warn(error));
      this.transcript.endBackground(callId);
    }
    this.desk.withdrawAll();
    this.#publish();
    await this.#jobs[0];
  }

  /** An answer that turns the prompt down gives `denial` and stops the agent. Feedback then sets it going again. */
  async ask<T>(
    prompt: PromptContent,
    read: (answer: Answer) => T,
    denial: T,
    signal?: AbortSignal,
  ): Promise<T | undefined> {
    if (this.#cancelling) return undefined;
    const settle = (answer: Answer): T => {
      if (answer.kind !== "revise" && !isRejection(prompt, answer)) return read(answer);
      const lead = prompt.kind === "plan" ? "Revise your plan" : "That action is not allowed";
      this.#feedback = answer.kind === "revise" ? `${lead}: ${answer.text}` : undefined;
      this.#cancel();
      queueMicrotask(() => this.desk.withdrawAll());
      return denial;
    };
    const settleAndShow = (answer: Answer): T => {
      const response = settle(answer);
      this.#pane.answered(describeAnswer(prompt, answer));
      return response;
    };
    return this.desk.ask(prompt, settleAndShow, signal);
  }

  hear({ sessionId, update }: SessionNotification): void {
    if (sessionId !== this.session.id) return;
    const before = this.transcript.background.size;
    this.transcript.take(update);
    this.session.follow(update).catch((error) => this.#warn(error));
    if (this.transcript.background.size < before) setTimeout(() => this.#publish(), OWN_TURN_MS);
  }

  beginOwnTurn(): void {
    if (this.#ownTurn) return;
    this.#ownTurn = Promise.withResolvers();
    const { promise } = this.#ownTurn;
    this.#enqueue(async () => {
      await promise;
      const feedback = this.#takeFeedback();
      this.#end(feedback ? await this.#turn(feedback) : { outcome: this.#cancelling ? "interrupted" : "completed" });
    });
  }

  endOwnTurn(): void {
    this.#ownTurn?.resolve();
    this.#ownTurn = undefined;
  }

  #enqueue(work: () => Promise<void>): void {
    const job = (this.#jobs.at(-1)?.then(work) ?? work()).catch((error) => this.#warn(error));
    this.#jobs.push(
      job.then(() => {
        this.#stopCancelling();
        this.#jobs.shift();
        this.#publish();
      }),
    );
    this.#publish();
  }

  async #turn(text: string): Promise<Ending> {
    let ending = await this.#prompt(text);
    const planned = ending.outcome === "completed" && this.session.mode === "plan" && !this.#agent.submitsPlans;
    // A message that waits is taken as feedback on the plan.
    const plan = planned && this.#jobs.length === 1 && this.transcript.takeWords();
    if (plan) {
      const mode = await this.ask({ kind: "plan", plan }, (answer) => expected(answer, "approve").mode, undefined);
      ending = { outcome: "interrupted" };
      if (mode) return this.session.enter(mode).then(() => this.#turn(GO_AHEAD), this.#failure);
    }
    const feedback = this.#takeFeedback();
    return feedback ? this.#turn(feedback) : ending;
  }

  #takeFeedback(): string | undefined {
    const feedback = this.#feedback;
    this.#feedback = undefined;
    if (feedback) this.#stopCancelling();
    return feedback;
  }

  async #prompt(text: string): Promise<Ending> {
    this.transcript.flush();
    const ending = await this.#peer
      .request("session/prompt", { sessionId: this.session.id ?? "", prompt: [{ type: "text", text }] })
      .then((response) => {
        this.transcript.countTurn(this.#meter((response as { usage?: TurnUsage }).usage));
        return ENDINGS[response.stopReason] ?? ENDINGS.end_turn;
      }, this.#failure);
    // A response can overtake the handlers of the updates that came before it.
    await nextTask();
    if (this.transcript.background.size === 0 && !this.#ownTurn) this.desk.withdrawAll();
    return this.#cancelling ? ENDINGS.cancelled : ending;
  }

  readonly #failure = (error: unknown): Ending => ({ outcome: "failed", error: explain(error, this.#agent) });

  #end(ending: Ending): void {
    this.transcript.flush();
    this.#pane.tell({ type: "turn_end", ...ending });
  }

  #cancel(): void {
    const cancel = (): void =>
      void this.#peer.notify("session/cancel", { sessionId: this.session.id ?? "" }).catch(() => {});
    cancel();
    if (this.busy) this.#cancelling ??= setInterval(cancel, CANCEL_AGAIN_MS);
  }

  #stopCancelling(): void {
    clearInterval(this.#cancelling);
    this.#cancelling = undefined;
  }

  #warn(error: unknown): void {
    this.#pane.tell({ type: "notice", level: "warning", text: explain(error, this.#agent) });
  }

  #publish(): void {
    const asking = this.desk.current;
    const background = this.transcript.background.size > 0 ? "subagent" : undefined;
    if (asking) this.#pane.stand({ state: "waiting", ...asking });
    else this.#pane.stand(this.busy ? { state: "working" } : { state: "idle", background });
  }
}

/** An agent's error in full. Its cause is often in `data`, behind a bare "Internal error". */
export function explain(error: unknown, { login }: Agent): string {
  const { message } = reportError(error);
  if (!(error instanceof RequestError)) return message;
  const data = error.data as { details?: unknown; message?: unknown } | string | undefined;
  const details = typeof data === "string" ? data : (data?.details ?? data?.message);
  const hint = error.code === AUTH_REQUIRED && `Log in to the agent${login ? ` by running: ${login}` : "."}`;
  return [message, typeof details === "string" && !message.includes(details) && details, hint]
    .filter(Boolean)
    .join("\n");
}
