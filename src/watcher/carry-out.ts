import type { Driver, Reading, Typist } from "../core/harness.ts";
import { type Answer, describeAnswer, REJECTED } from "../core/prompt.ts";
import type { Request, RequestStatus } from "../core/request.ts";
import { settlePrompt } from "./belief.ts";
import type { Ledger } from "./ledger.ts";
import { recordEvent } from "./record.ts";
import { UNKNOWN_KEY } from "./sight.ts";
import { sequelIn } from "./typist.ts";

/** How long raw keys, or a turn's end, are given to show. Neither has to. */
const SHOW_MS = 1000;

export interface Outcome {
  status: RequestStatus;
  reason?: string;
  /** Stored in one commit with the status. */
  effect?(): void;
  /** The request is not over: it goes on as this message. */
  sequel?: string;
}

const NOT_YET: Outcome = { status: "pending" };

/** Why a request cannot be typed at this reading, if it cannot. `lingering`: the dialog in sight has been answered. */
export function obstacleTo(request: Request, ledger: Ledger, reading: Reading, lingering: boolean): Outcome | null {
  const { intent } = request;
  const { memory } = ledger;
  const unsettled = reading.state === "unknown" || lingering;
  if (memory.echoed === request.id) return { status: "delivered" };
  if (intent.kind === "exit") return NOT_YET;
  if (intent.kind === "answer") {
    if (unsettled) return NOT_YET;
    const up = reading.state === "waiting" && reading.key === memory.promptKey;
    if (up && ledger.session().prompt?.id === intent.promptId) return null;
    if (request.status !== "typing") return { status: "refused", reason: "That prompt is no longer waiting." };
    const { prompt } = ledger.session();
    const words = prompt?.id === intent.promptId && describeAnswer(prompt, intent.answer);
    return {
      status: "unconfirmed",
      sequel: sequelIn(request.checkpoint),
      reason: "The watcher was restarted while it answered. The prompt has closed since.",
      // Most likely its keys closed the prompt, so the journal must not say that someone in the pane did.
      effect: () => words && settlePrompt(ledger, request.by, words === REJECTED ? words : `${words} (unconfirmed)`),
    };
  }
  // Only a message keeps checkpoints good enough to carry on from, and nothing may be typed twice.
  if (request.status === "typing" && intent.kind !== "message") {
    return { status: "unconfirmed", reason: "The watcher was restarted while it typed this." };
  }
  if (intent.kind === "keys") return null;
  if (unsettled || reading.state === "starting") return NOT_YET;
  if (intent.kind === "interrupt") return null;
  if (reading.state === "waiting") {
    const reason = `A ${reading.prompt.kind} is waiting for its answer.`;
    return { status: intent.kind === "message" ? "held" : "refused", reason };
  }
  if (intent.kind === "message" || (reading.state === "idle" && !memory.turnOpen)) return null;
  return { status: "refused", reason: "The agent is working. Wait for it, or interrupt it first." };
}

export async function carryOut(request: Request, typist: Typist, driver: Driver, ledger: Ledger): Promise<Outcome> {
  const { intent } = request;
  if (intent.kind === "message") return driver.send(typist, intent.text);
  if (intent.kind === "answer") return answerPrompt(request, intent.answer, typist, driver, ledger);
  if (intent.kind === "interrupt") return interrupt(request, typist, driver, ledger);
  if (intent.kind === "keys") return pressKeys(request, intent.keys, typist, ledger);
  if (intent.kind === "compact" && driver.compact) await driver.compact(typist);
  else if (intent.kind === "review" && driver.review) await driver.review(typist, intent.target);
  else if (intent.kind === "rewind" && driver.rewind) await driver.rewind(typist, intent.turns);
  else return { status: "refused", reason: `This harness cannot ${intent.kind}.` };
  return { status: "delivered" };
}

async function answerPrompt(
  { by }: Request,
  answer: Answer,
  typist: Typist,
  driver: Driver,
  ledger: Ledger,
): Promise<Outcome> {
  const { reading } = typist;
  if (reading.state !== "waiting") return { status: "refused", reason: "That prompt is no longer waiting." };
  await driver.answer(typist, reading.prompt, answer);
  const effect = (): void => {
    settlePrompt(ledger, by, describeAnswer(reading.prompt, answer));
    if (answer.kind === "approve") ledger.update({ permissionMode: answer.mode });
    // Where the plan came after its turn's end, nothing more will be logged.
    if (answer.kind === "reject" && !ledger.memory.turnOpen) ledger.remember({ ending: { outcome: "interrupted" } });
  };
  return { status: "delivered", effect, sequel: sequelIn(typist.checkpoint) };
}

async function interrupt(request: Request, typist: Typist, driver: Driver, ledger: Ledger): Promise<Outcome> {
  const { reading } = typist;
  if (reading.state === "idle" && !ledger.memory.turnOpen && reading.background !== "subagent") {
    return { status: "delivered", reason: "Nothing was running." };
  }
  if (reading.state === "waiting") {
    if (reading.prompt.kind === "dialog") return { status: "refused", reason: "A dialog is waiting for its answer." };
    return answerPrompt(request, { kind: "reject" }, typist, driver, ledger);
  }
  await driver.interrupt(typist);
  const logged = await typist.within(SHOW_MS, () => typist.logged.some((fact) => fact.type === "turn_end"));
  const effect = (): void => {
    if (!logged && ledger.memory.turnOpen) recordEvent(ledger, { type: "turn_end", outcome: "interrupted" });
  };
  return { status: "delivered", effect };
}

async function pressKeys({ by }: Request, keys: string[], typist: Typist, ledger: Ledger): Promise<Outcome> {
  const shown = (): string => typist.screen.styled.join("\n");
  const before = shown();
  await typist.press(...keys);
  const changed = await typist.within(SHOW_MS, () => shown() !== before);
  // If the screen is still unknown, the person gets it again, as it is now.
  const effect = (): void => {
    if (changed && ledger.memory.promptKey === UNKNOWN_KEY) settlePrompt(ledger, by, `pressed ${keys.join(" ")}`);
  };
  return { status: "delivered", reason: changed ? undefined : "The screen did not change.", effect };
}
