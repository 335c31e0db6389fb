import type { Reading } from "../../core/harness.ts";
import type { PromptContent } from "../../core/prompt.ts";
import type { Screen } from "../../core/terminal.ts";
import { squash } from "../../core/typed-text.ts";
import { fingerprint } from "../shared/fingerprint.ts";
import { type Dialog, hintedKeys, readDialog } from "./dialog.ts";
import { findInputBox, type ShownBox } from "./input-box.ts";
import type { LiveState } from "./live-state.ts";
import { callShownIn, dialogText, hidesItsSubject, permissionPrompt } from "./permission.ts";
import type { ToolUse } from "./records.ts";
import { PLAN_TOOL, QUESTION_TOOL, questionsOf, words } from "./tool-calls.ts";
import type { TranscriptState } from "./transcript.ts";

/** The transcript is flushed about 100 ms after the live state and the screen change. This allows for a busy machine. */
export const LOG_LAG_MS = 1500;

const FEEDBACK_LINE = /^ {8,}[^ │]/;
const PLAN_QUESTION = /Would you like to proceed\?|Exit plan mode\?/;
export const BEHIND_A_DRAFT = "behind a draft";
const NO_LIVE_STATE = "live state: none yet";
const NO_LOGIN = "Claude Code is not logged in. Run `claude` in a terminal and log in, then try again.";

/** All that is known at one moment, apart from the screen. */
export interface Knowledge {
  live: LiveState | null;
  transcript: Pick<TranscriptState, "turnOpen" | "backgroundAgents" | "failure"> | undefined;
  pending: ToolUse[];
  /** The last prompt that was read, and the `statusUpdatedAt` of the wait that it was up in. */
  asked?: { key: string; prompt: PromptContent; during: number | undefined };
  /** A message is on its way in, and sets a draft aside by itself. */
  sending?: boolean;
  /** The folders that may be trusted without asking. */
  launched: string[];
  now: number;
}

/** What a prompt was read from. */
export interface Source {
  /** The log has nothing on it yet, or never will. */
  unlogged?: boolean;
  /** A permission's dialog however it is wrapped, if its top is in sight. */
  words?: string;
}

type Moment = Reading & Source;

/** The live state says what kind of moment it is, the log what is asked, and the screen whether keys are taken. */
export function readMoment(screen: Screen, known: Knowledge): Moment {
  const { live, transcript } = known;
  if (transcript?.failure) return { state: "failed", reason: NO_LOGIN, evidence: [`log: ${transcript.failure}`] };
  const box = findInputBox(screen);
  if (!live?.status) return box ? { state: "starting", evidence: [NO_LIVE_STATE] } : atStartUp(screen, known.launched);

  const status = `live state: ${live.status}${live.waitingFor ? ` (${live.waitingFor})` : ""}`;
  const evidence = [status, `screen: ${box ? "the input box" : "no input box"}`];
  const logMayLag = known.now - (live.statusUpdatedAt ?? 0) < LOG_LAG_MS;
  if (live.status === "waiting") return atDialog(screen, box, known, logMayLag, evidence);
  if (!box) return { state: "unknown", evidence };

  evidence.push(`log: the turn is ${transcript?.turnOpen ? "open" : "over"}`);
  const subagents = !transcript?.turnOpen && !!transcript?.backgroundAgents;
  if (live.status === "busy") {
    return subagents ? { state: "idle", background: "subagent", evidence } : { state: "working", evidence };
  }
  if ((transcript?.turnOpen || subagents) && logMayLag) return { state: "working", evidence };
  return { state: "idle", background: live.status === "shell" ? "shell" : undefined, evidence };
}

function atDialog(screen: Screen, box: ShownBox | null, known: Knowledge, logMayLag: boolean, seen: string[]): Moment {
  const { live, asked } = known;
  const sameWait = asked?.during === live?.statusUpdatedAt;
  // A call from an earlier wait has been answered, though the log may not say so yet.
  const pending = known.pending.filter(({ id }) => sameWait || !logMayLag || id !== asked?.key);
  const dialog = readDialog(screen.lines.slice(0, box?.holding));
  const evidence = [...seen, `screen: ${box ? (screen.lines[box.holding ?? -1]?.trim() ?? "no dialog") : dialog.hint}`];
  // As a dialog that was held back opens, the box shows alone for a moment. That is no answer to it.
  const unknown: Reading = { state: box && !sameWait ? "working" : "unknown", evidence };
  const asks = (use: ToolUse, prompt: PromptContent): Reading => {
    return { state: "waiting", prompt, key: use.id, evidence: [...evidence, `log: ${use.name} has no result`] };
  };
  // Long feedback pushes the dialog's subject or its hint out of sight.
  const overflows = screen.lines.slice(-2).some((line) => FEEDBACK_LINE.test(line));
  const still =
    sameWait &&
    !box &&
    (dialog.hint ? hidesItsSubject(dialog) : overflows) &&
    pending.find(({ id }) => id === asked?.key);
  if (still && asked) return asks(still, asked.prompt);
  if (box ? box.holding === undefined : !dialog.hint) return unknown;
  // The side pane is known by its last row, which is drawn last.
  if (!box && /^Yes\b.* {2}│/.test(dialog.rows[0]?.label ?? "")) return unknown;

  const question = pending.find(({ name }) => name === QUESTION_TOOL);
  if (live?.waitingFor === "input needed" && question) {
    return asks(question, { kind: "question", questions: questionsOf(question) });
  }
  if (live?.waitingFor === "permission prompt") {
    const plan = pending.find(({ name }) => name === PLAN_TOOL);
    const isPlan = box ? pending.length === 1 && !!plan : isPlanDialog(dialog);
    if (plan && isPlan) return asks(plan, { kind: "plan", plan: words(plan.input.plan) });
    const isPermission = !isPlan && dialog.rows[0]?.label.startsWith("Yes") && (!box || asksAboveBox(screen, box));
    const use = isPermission && callShownIn(dialog, pending);
    const inSight = squash(dialogText(dialog));
    const shown = { words: dialog.clipped ? undefined : inSight };
    if (use) return { ...asks(use, permissionPrompt(dialog, use)), ...shown };
    if (isPermission && !logMayLag) {
      const key = `permission ${live.statusUpdatedAt} ${fingerprint(inSight)}`;
      return { state: "waiting", prompt: permissionPrompt(dialog, undefined), key, evidence, unlogged: true, ...shown };
    }
  }
  if (box?.draft && !logMayLag && !known.sending) {
    const text = "Claude Code has a question, and shows it once the draft in its input box is out of the way.";
    const prompt: PromptContent = { kind: "dialog", text, options: ["Set the draft aside"] };
    return { state: "waiting", prompt, key: BEHIND_A_DRAFT, evidence, unlogged: true };
  }
  const unlogged = live?.waitingFor !== "dialog open";
  if (box || (unlogged && logMayLag)) return unknown;
  // Staying changes nothing: each action that cannot be checked is asked about.
  const index = optionsOf(dialog).indexOf("Stay in auto mode");
  const automatic = index < 0 ? undefined : ({ kind: "choose", index } as const);
  return { ...otherDialog(dialog, String(live?.statusUpdatedAt)), automatic, evidence, unlogged };
}

/** Only behind these two notices is a permission drawn. Above any other, there is just the conversation. */
function asksAboveBox({ lines }: Screen, { holding = -1 }: ShownBox): boolean {
  return /Send or clear|in a moment/.test(lines[holding] ?? "");
}

/** A plan's own text is on screen too, but above its question. A long answer can push both out of sight. */
function isPlanDialog({ body, rows, hint }: Dialog): boolean {
  const asked = body.findLast((line) => line.trim()) ?? "";
  const exits = body.find((line) => line.trim()) ?? "";
  const feedback = rows.at(-1)?.label.endsWith("approve with this feedback");
  return PLAN_QUESTION.test(asked) || /^\s*Exit plan mode\?$/.test(exits) || !!feedback || hint.includes("/plans/");
}

function atStartUp(screen: Screen, launched: string[]): Reading {
  const dialog = readDialog(screen.lines);
  const text = dialogText(dialog);
  if (/^Select login method/m.test(text)) {
    return { state: "failed", reason: NO_LOGIN, evidence: [NO_LIVE_STATE, "screen: Select login method"] };
  }
  if (!dialog.hint) return { state: "starting", evidence: [NO_LIVE_STATE] };

  const [title = "", folder = ""] = text.split("\n\n");
  const index = dialog.rows.findIndex(({ label }) => /^Yes, I trust this (folder|repository)$/.test(label));
  const trusted = index >= 0 && launched.some((path) => squash(path).normalize() === squash(folder).normalize());
  return {
    ...otherDialog(dialog, squash(title)),
    automatic: trusted ? { kind: "choose", index } : undefined,
    evidence: [NO_LIVE_STATE, `screen: ${title.split("\n")[0]}`, `screen: ${dialog.hint}`],
  };
}

/** What a dialog that no reader knows offers: its rows, or else the keys in its hint. */
function optionsOf(dialog: Dialog): string[] {
  return (dialog.rows.some(({ focused }) => focused) ? dialog.rows : hintedKeys(dialog.hint)).map(({ label }) => label);
}

function otherDialog(dialog: Dialog, which: string): { state: "waiting"; prompt: PromptContent; key: string } {
  const options = optionsOf(dialog);
  const listed = dialog.rows.some(({ focused }) => focused)
    ? []
    : dialog.rows.map((row) => `${row.number}. ${row.label}`);
  const text = [dialogText(dialog), ...listed].join("\n");
  return {
    state: "waiting",
    prompt: { kind: "dialog", text, options },
    key: `dialog ${which} ${squash(options.join())}`,
  };
}
