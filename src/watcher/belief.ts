import type { EventOf } from "../core/events.ts";
import type { Reading } from "../core/harness.ts";
import type { Decider, Prompt, PromptContent } from "../core/prompt.ts";
import type { Request } from "../core/request.ts";
import { maskEvent, maskText } from "../core/secrets.ts";
import type { Session, SessionState } from "../core/session.ts";
import { answersItself, drivesItself } from "../core/unattended.ts";
import type { Ledger } from "./ledger.ts";
import type { Memory } from "./memory.ts";
import { recordEvent } from "./record.ts";
import { type Sight, UNKNOWN_KEY, UNKNOWN_STILL_MS } from "./sight.ts";

/** An interrupt before any output leaves nothing in some logs, so a turn that looks idle this long is over. */
const SILENT_END_MS = 5000;
/** An unknown screen that keeps turning into others is shown no more often than this. */
const UNKNOWN_AGAIN_MS = 30_000;
const GAVE_WAY = "gave way to another screen";

type SettledReading = Exclude<Reading, { state: "unknown" | "failed" }>;

/** The state that a reading stands for, given what the log has told. `busy`: a request is about to start work. */
function stateOf(reading: SettledReading, memory: Memory, busy: boolean): SessionState {
  if (reading.state === "waiting") return "waiting";
  if (!memory.ready) return "starting";
  if (reading.state !== "idle" || memory.turnOpen || busy || reading.background === "subagent") return "working";
  return memory.limit ? "paused" : "idle";
}

/**
 * Brings the stored session in line with a sight. Returns when to do so again, if nothing changes.
 * `attached`: a person has the pane before them.
 */
export function believe(ledger: Ledger, sight: Sight, now: number, attached = false): number | undefined {
  const { reading } = sight;
  if (reading.state === "unknown" || reading.state === "failed") return undefined;
  const outdatedAt = attached ? undefined : unknownOutdatedAt(ledger, sight);
  if (outdatedAt && now < outdatedAt) return outdatedAt;
  if (outdatedAt) ledger.commit(() => dropPrompt(ledger, GAVE_WAY));

  const session = ledger.session();
  const busy = reading.state === "idle" && ledger.store.inbox.open(ledger.id).some(startsWork);

  const silent = reading.state === "idle" && ledger.memory.turnOpen && !busy && !reading.background;
  const silentEndAt = Math.max(sight.verdictSince, sight.textSince) + SILENT_END_MS;
  if (silent && now >= silentEndAt)
    ledger.commit(() => recordEvent(ledger, { type: "turn_end", outcome: "interrupted" }));

  // A prompt from an earlier pane waits on until the conversation moves past it.
  const carried = session.prompt !== null && ledger.memory.promptKey === null;
  if (carried && ledger.memory.active) ledger.commit(() => dropPrompt(ledger, "closed by a message"));

  const seen = stateOf(reading, ledger.memory, busy);
  const state = carried && !ledger.memory.active && seen === "idle" ? "waiting" : seen;
  const key = reading.state === "waiting" ? reading.key : null;
  const background = reading.state === "idle" ? (reading.background ?? null) : null;
  const finishes = state === "idle" && ledger.memory.ending !== null;
  if (state !== session.state || key !== ledger.memory.promptKey || background !== session.background || finishes) {
    ledger.commit(() => {
      if (key !== ledger.memory.promptKey) {
        // What was read off the screen alone may be the very prompt that the log now tells of.
        if (key !== null && isUnlogged(ledger.session().prompt)) dropPrompt(ledger, GAVE_WAY);
        else settlePrompt(ledger, "pane", "answered in the pane");
        if (reading.state === "waiting") raisePrompt(ledger, session, reading.prompt, reading.key);
      }
      const pausedUntil = state === "paused" ? (ledger.memory.limit?.resetsAt ?? null) : null;
      ledger.update({
        state,
        background,
        pausedUntil,
        reason: state === "paused" ? "A usage limit was reached." : null,
      });
      if (state === "paused" && session.state !== "paused") ledger.emit({ type: "paused", until: pausedUntil });
      if (finishes) finish(ledger, session, background);
      ledger.remember({ evidence: { lines: reading.evidence.map(maskText), time: now } });
    });
  }
  return silent && ledger.memory.turnOpen ? silentEndAt : undefined;
}

/** When the prompt for an unknown screen is to be raised anew, because that screen has other words by now. */
function unknownOutdatedAt(ledger: Ledger, { reading, textSince }: Sight): number | undefined {
  const { promptKey, evidence } = ledger.memory;
  if (reading.state !== "waiting" || reading.key !== UNKNOWN_KEY || promptKey !== UNKNOWN_KEY) return undefined;
  const wordsOf = (prompt: PromptContent | null): string =>
    prompt?.kind === "dialog" ? maskText(prompt.text).replace(/\P{L}+/gu, "") : "";
  if (wordsOf(reading.prompt) === wordsOf(ledger.session().prompt)) return undefined;
  return Math.max(textSince + UNKNOWN_STILL_MS, evidence.time + UNKNOWN_AGAIN_MS);
}

function isUnlogged(prompt: Prompt | null): boolean {
  return prompt?.kind === "dialog" || (prompt?.kind === "permission" && prompt.calls.length === 0);
}

/** Closes the session's prompt, if it has one. For use inside a commit. */
export function settlePrompt(ledger: Ledger, by: Decider | "pane", answer: string): void {
  closePrompt(ledger, { by, answer });
}

/** The same, where no answer is known to have been given. */
export function dropPrompt(ledger: Ledger, why: string): void {
  closePrompt(ledger, { by: "paneward", answer: why, dropped: true });
}

function closePrompt(ledger: Ledger, how: Pick<EventOf<"settled">, "by" | "answer" | "dropped">): void {
  const { prompt } = ledger.session();
  ledger.remember({ promptKey: null });
  if (!prompt) return;
  ledger.emit({ type: "settled", promptId: prompt.id, ...how });
  ledger.update({ prompt: null, state: ledger.memory.ready ? "working" : "starting" });
}

function raisePrompt(ledger: Ledger, session: Session, content: PromptContent, key: string): void {
  // The journal's head rises with every prompt, so no id comes twice.
  const id = `p${(ledger.store.journal.head() + 1).toString(36)}`;
  const prompt: Prompt = { ...content, id, audience: audienceOf(session, content) };
  const event = maskEvent({ type: "prompt", prompt });
  ledger.store.journal.append(ledger.id, event);
  ledger.update({ prompt: event.prompt });
  // Some harnesses end the turn and then ask about its plan. That job is not finished.
  ledger.remember(content.kind === "plan" ? { promptKey: key, ending: null } : { promptKey: key });
}

function audienceOf(session: Session, content: PromptContent): Decider {
  if (content.kind === "plan") return session.planReviewer;
  if (content.kind === "question" && answersItself(session.unattended)) return "paneward";
  // A program that launched with no chat, and is no worker itself, stands in for the person whose tool it is.
  const { role, route, agentSessionKey, parentId } = session.origin;
  const standsIn = role === "orchestrator" && !route && !agentSessionKey && !parentId;
  return standsIn && session.planReviewer === "orchestrator" ? "orchestrator" : "person";
}

function finish(ledger: Ledger, session: Session, background: Session["background"]): void {
  const { ending } = ledger.memory;
  ledger.remember({ ending: null, active: false });
  const lastOf = (...types: ("assistant" | "user" | "turn_end" | "finished")[]) =>
    ledger.store.journal.tail({ sessionId: ledger.id, types, limit: 1 })[0];
  if (!ending || drivesItself(session.unattended) || lastOf("turn_end", "finished")?.type === "finished") return;
  const last = lastOf("assistant", "user");
  ledger.emit({
    type: "finished",
    outcome: ending.outcome,
    result: last?.type === "assistant" ? last.text : "",
    reason: ending.reason ?? (background ? "A background shell is still running." : undefined),
  });
}

function startsWork({ intent, status }: Request): boolean {
  return status !== "held" && ["message", "compact", "review"].includes(intent.kind);
}
