import { PanewardError, reportError } from "../core/errors.ts";
import type { Driver, Fact } from "../core/harness.ts";
import { type Answer, grantFor } from "../core/prompt.ts";
import type { Request, RequestStatus } from "../core/request.ts";
import { maskEvent } from "../core/secrets.ts";
import type { Keyboard } from "../core/terminal.ts";
import { carryOut, type Outcome, obstacleTo } from "./carry-out.ts";
import type { Ledger } from "./ledger.ts";
import { grants } from "./memory.ts";
import type { Sight } from "./sight.ts";
import { PaneTypist } from "./typist.ts";

/** A message that a driver held is tried again after this long: sooner if the screen has changed. */
const RETRY_MS = { changed: 100, unchanged: 10_000 };
/** How long an answered dialog may stay on screen before it counts as asked anew. */
const LINGER_MS = 3000;
/** How long an idle harness may sit on a queued message before it counts as dropped. */
const QUEUE_PATIENCE_MS = 15_000;
const RETURNED = "The harness gave it back unread.";

export interface Surroundings {
  ledger: Ledger;
  driver: Driver;
  keyboard: Keyboard;
  sight(): Sight;
  /** A job has ended. */
  done(error?: unknown): void;
}

interface Job {
  request: Request | null;
  typist: PaneTypist;
  /** Its keys go to a prompt, which stands as it is until the job ends. */
  answering: boolean;
}

/** Takes a session's requests to the pane, one at a time. */
export class Courier {
  /** The answer whose effects in the log have not been stored yet. */
  justAnswered: Request | null = null;
  readonly #around: Surroundings;
  #job: Job | null = null;
  #held: { id: number; logged: Fact[]; text: string; at: number } | null = null;
  #answered: { key: string; at: number } | null = null;
  /** The dialog whose automatic answer has been tried. If it stays, a person gets it. */
  #triedKey: string | null = null;
  /** Since the last turn ended, the driver has looked for queued messages in the input box. */
  #queueChecked = false;

  constructor(around: Surroundings) {
    this.#around = around;
  }

  get job(): Readonly<Job> | null {
    return this.#job;
  }

  hear(facts: Fact[]): void {
    const logged = this.#job?.typist.logged;
    for (const fact of facts) {
      if (fact.type === "turn_end") this.#queueChecked = false;
      logged?.push(fact);
      if (this.#held?.logged !== logged) this.#held?.logged.push(fact);
    }
  }

  /** Until when the dialog in sight is taken for one that was answered and has not been redrawn yet. */
  lingersUntil({ reading }: Sight, now: number): number | undefined {
    if (!this.#answered || reading.state === "unknown") return undefined;
    const until = this.#answered.at + LINGER_MS;
    if (reading.state === "waiting" && reading.key === this.#answered.key && now < until) return until;
    this.#answered = null;
    return undefined;
  }

  /** Whether the dialog in sight is new, and may need no person. It is not announced until that is known. */
  mayAnswerItself({ reading }: Sight): boolean {
    const { memory, store, id } = this.#around.ledger;
    if (reading.state !== "waiting" || reading.key === this.#triedKey || reading.key === memory.promptKey) return false;
    return Boolean(reading.automatic || (reading.prompt.kind === "permission" && grants(store).get(id)));
  }

  /** Starts the next job that can go. Returns when to try again, if nothing changes. */
  dispatch(open: Request[], now: number): number | undefined {
    const { ledger, driver } = this.#around;
    const sight = this.#around.sight();
    const { reading } = sight;
    if (this.#job || reading.state === "failed") return undefined;
    if (!open.some(({ id }) => id === this.#held?.id)) this.#held = null;
    if (reading.state === "waiting" && this.mayAnswerItself(sight)) {
      const answer = reading.automatic ?? this.#takeGrant(sight);
      if (answer) {
        this.#triedKey = reading.key;
        return this.#start(null, true, async (typist) => {
          await driver.answer(typist, reading.prompt, answer);
          return { status: "delivered" };
        });
      }
    }
    if (!ledger.memory.ready && (reading.state === "idle" || reading.state === "working")) {
      return this.#start(null, false, async (typist) => {
        await driver.prepare?.(typist);
        return { status: "delivered", effect: () => ledger.remember({ ready: true }) };
      });
    }

    if (this.#takeBack(open, sight)) return undefined;

    let retryAt: number | undefined;
    let messageAhead: string | null | undefined;
    for (const request of open) {
      if (request.status === "queued") {
        if (reading.state !== "idle" || ledger.memory.turnOpen) continue;
        retryAt = sight.verdictSince + QUEUE_PATIENCE_MS;
        if (now >= retryAt) this.#mark(request, "unconfirmed", "The harness queued the message, but never took it up.");
        continue;
      }
      const isMessage = request.intent.kind === "message";
      const obstacle = obstacleTo(request, ledger, reading, this.lingersUntil(sight, now) !== undefined);
      if (obstacle && obstacle.status !== "held" && obstacle.status !== "pending") {
        ledger.commit(() => this.#close(request, obstacle));
        if (obstacle.sequel) return now;
      } else if (isMessage && messageAhead !== undefined) {
        if (messageAhead) this.#mark(request, "held", messageAhead);
      } else if (obstacle) {
        if (obstacle.status === "held") this.#mark(request, "held", obstacle.reason);
        if (isMessage) messageAhead = obstacle.reason ?? null;
      } else if (this.#held?.id === request.id && now < this.#retryAt(this.#held, sight)) {
        retryAt = this.#retryAt(this.#held, sight);
        messageAhead = request.reason;
      } else {
        const answering = reading.state === "waiting" && ["answer", "interrupt"].includes(request.intent.kind);
        return this.#start(request, answering, (typist) => carryOut(request, typist, driver, ledger));
      }
    }
    if (open.every(({ status }) => status === "queued")) this.#restoreDraft(sight);
    return retryAt;
  }

  /** Returns whether it has started a job. */
  #takeBack(open: Request[], { reading }: Sight): boolean {
    const { ledger, driver } = this.#around;
    const { inbox } = ledger.store;
    const queued = ({ status }: Request): boolean => status === "queued";
    const texts = textsOf(open.filter(queued));
    const atBox = reading.state === "idle" || reading.state === "working";
    if (!driver.takeBack || this.#queueChecked || texts.length === 0 || ledger.memory.turnOpen || !atBox) return false;
    this.#queueChecked = true;
    this.#start(null, false, async (typist) => {
      const returned = await driver.takeBack?.(typist, texts).catch(() => false);
      const effect = (): void => {
        for (const request of inbox.open(ledger.id).filter(queued)) inbox.replace(request, request.intent, RETURNED);
      };
      return { status: "delivered", effect: returned ? effect : undefined };
    });
    return true;
  }

  #restoreDraft({ reading }: Sight): void {
    const { ledger, driver } = this.#around;
    const { draft } = ledger.memory;
    if (!draft || !driver.restoreDraft || (reading.state !== "idle" && reading.state !== "working")) return;
    this.#start(null, false, async (typist) => {
      await driver.restoreDraft?.(typist, draft).catch(() => typist.keepDraft(null));
      return { status: "delivered" };
    });
  }

  #retryAt(held: { text: string; at: number }, sight: Sight): number {
    return held.at + (held.text === sight.text ? RETRY_MS.unchanged : RETRY_MS.changed);
  }

  #start(request: Request | null, answering: boolean, work: (typist: PaneTypist) => Promise<Outcome>): undefined {
    const { ledger, keyboard, sight } = this.#around;
    const { inbox } = ledger.store;
    const saveCheckpoint = (checkpoint: unknown): void => {
      if (request) inbox.saveCheckpoint(request.id, checkpoint);
    };
    const keepDraft = (draft: string | null): void =>
      ledger.commit(() => ledger.remember({ draft: draft ?? undefined }));
    const unsent = textsOf(inbox.open(ledger.id).filter((one) => one.status === "held" && one.checkpoint !== null));
    const typist = new PaneTypist(
      { keyboard, sight, saveCheckpoint, keepDraft, unsent },
      this.#loggedFor(request),
      request?.checkpoint,
    );
    if (request) inbox.mark(request, "typing");
    const job = { request, typist, answering };
    const { reading } = sight();
    this.#job = job;
    work(typist)
      .catch((error) => outcomeOf(error))
      .then((outcome) => this.#conclude(job, outcome, reading.state === "waiting" ? reading.key : null))
      .then(
        () => this.#release(),
        (error) => this.#release(error),
      );
    return undefined;
  }

  #conclude({ request, typist, answering }: Job, outcome: Outcome, key: string | null): void {
    const { ledger } = this.#around;
    const delivered = outcome.status === "delivered";
    if (answering && delivered && key) this.#answered = { key, at: Date.now() };
    if (request && outcome.status === "held") {
      this.#held = { id: request.id, logged: typist.logged, text: this.#around.sight().text, at: Date.now() };
    } else if (this.#held?.id === request?.id) this.#held = null;
    // A program that cannot be prepared may be in the wrong mode, so it gets no task.
    if (!request && !answering && !delivered) throw new Unprepared(outcome.reason);
    ledger.commit(() => (request ? this.#close(request, outcome) : outcome.effect?.()));
    if (answering) this.justAnswered = request;
  }

  /** For use inside a commit. */
  #close(request: Request, { status, reason, effect, sequel }: Outcome): void {
    const { ledger } = this.#around;
    effect?.();
    if (sequel) ledger.store.inbox.replace(request, { kind: "message", text: sequel });
    else if (ledger.memory.echoed === request.id) ledger.mark(request, "delivered");
    else ledger.mark(request, status, reason);
  }

  #release(error?: unknown): void {
    this.#job = null;
    this.#around.done(error);
  }

  #mark(request: Request, status: RequestStatus, reason: string | null = null): void {
    if (request.status !== status || request.reason !== reason) {
      this.#around.ledger.mark(request, status, reason);
    }
  }

  #loggedFor(request: Request | null): Fact[] {
    if (!request || request.status === "pending") return [];
    if (this.#held?.id === request.id) return this.#held.logged;
    const { store, id } = this.#around.ledger;
    const types = ["assistant", "tool", "tool_result", "compacted", "turn_end"] as const;
    return store.journal
      .tail({ sessionId: id, types: [...types], limit: 100 })
      .filter((event) => request.checkpoint !== null && Date.parse(event.time) >= request.createdAt) as Fact[];
  }

  /** A permission given while the session had no pane holds for the next dialog, if that asks the very same. */
  #takeGrant({ reading }: Sight): Answer | undefined {
    if (reading.state !== "waiting" || reading.prompt.kind !== "permission") return undefined;
    const { ledger } = this.#around;
    const grant = grants(ledger.store).get(ledger.id);
    if (grant === undefined) return undefined;
    grants(ledger.store).delete(ledger.id);
    const { prompt } = maskEvent({ type: "prompt", prompt: { ...reading.prompt, id: "", audience: "person" } });
    const index = reading.prompt.choices.findIndex(({ effect }) => effect === "once");
    if (grant !== grantFor(prompt) || index === -1) return undefined;
    ledger.emit({ type: "notice", level: "info", text: "Granted the call that was approved before the resume." });
    return { kind: "choose", index };
  }
}

export class Unprepared extends Error {}

function textsOf(requests: Request[]): string[] {
  return requests.flatMap(({ intent }) => (intent.kind === "message" ? intent.text : []));
}

function outcomeOf(error: unknown): Outcome {
  const refused = error instanceof PanewardError && error.code === "refused";
  return { status: refused ? "refused" : "unconfirmed", reason: reportError(error).message };
}
