import { basename } from "node:path";
import type { PermissionChoice, PromptContent } from "../../core/prompt.ts";
import type { ToolCall } from "../../core/tool-call.ts";
import type { Dialog } from "./dialog.ts";
import type { ToolUse } from "./records.ts";
import { PLAN_TOOL, QUESTION_TOOL, toolCallOf } from "./tool-calls.ts";

/** The dashed rules around a command or a diff. */
const FENCE = /^\s*╌{10}/;
/** How much of a text's end is looked for on screen. */
const TAIL = 24;

const TITLES: Partial<Record<ToolCall["kind"], string>> = {
  command: "Bash command",
  edit: "Edit file",
  write: "Create file",
  read: "Read file",
};

/** The call that a dialog asks about. The log cannot tell it from one that is running or waits its turn. */
export function callShownIn(dialog: Dialog, pending: ToolUse[]): ToolUse | undefined {
  const scored = pending
    .filter(({ name }) => name !== QUESTION_TOOL && name !== PLAN_TOOL)
    .map((use) => ({ use, score: likeness(dialog, use) }));
  const best = Math.max(1, ...scored.map(({ score }) => score));
  return scored.find(({ score }) => score === best)?.use;
}

export function hidesItsSubject({ clipped, body }: Dialog): boolean {
  return clipped && body.findIndex((line) => FENCE.test(line)) < 1;
}

export function permissionPrompt(dialog: Dialog, use: ToolUse | undefined): PromptContent {
  const call = use && toolCallOf(use);
  const heading = dialog.clipped ? undefined : dialog.body.find((line) => line.trim())?.trim();
  return {
    kind: "permission",
    title: heading ?? (call && TITLES[call.kind]) ?? use?.name ?? "Permission",
    calls: call ? [call] : [],
    text: call ? undefined : dialogText(dialog),
    choices: dialog.rows.map(({ label }) => choiceOf(label)),
  };
}

export function dialogText({ body }: Dialog): string {
  const lines = body.filter((line) => !/^\s*[╌─]{10}/.test(line));
  const indent = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return lines
    .map((line) => line.slice(indent))
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

/** A row that cannot be told to be narrow counts as `wider`. */
export function choiceOf(shown: string): PermissionChoice {
  const label = shown.replace(/ \((shift\+tab|esc)\)$/, "");
  if (/^No\b/.test(label)) return { label, effect: "deny" };
  if (/^Yes(, and tell Claude what to do next)?$/.test(label)) return { label, effect: "once" };
  const forTheRun = /\bthis session$/.test(label) && !/\b(switch to|all edits|always)\b/.test(label);
  return { label, effect: forTheRun ? "run" : "wider" };
}

/** 0 if the dialog is not about this call; more for each further sign that it is. */
function likeness({ body }: Dialog, use: ToolUse): number {
  const call = toolCallOf(use);
  const shown = ascii(body.join(""));
  const shows = (text: string) => Number(shown.includes(ascii(text).slice(-TAIL)));
  const opening = body.findIndex((line) => FENCE.test(line));
  const closing = body.findLastIndex((line) => FENCE.test(line));
  const question = body.slice(closing + 1).join("");
  const aboutFile = /Do you want to (create|overwrite|make this edit)/.test(question);

  if (call.kind === "edit" || call.kind === "write") {
    if (!aboutFile || !ascii(question).includes(ascii(basename(call.path)))) return 0;
    const written = call.kind === "write" ? call.content : (call.changes[0]?.after ?? "");
    return 1 + shows(call.path.split("/").slice(-2).join("/")) + shows(written.trimEnd().split("\n").at(-1) ?? "");
  }
  if (aboutFile) return 0;
  if (call.kind === "command") {
    if (closing < 0) return shows(call.command);
    const whole = opening < closing;
    const fenced = ascii(body.slice(whole ? opening : 0, closing).join(""));
    return (whole ? ascii(call.command) === fenced : fenced && ascii(call.command).endsWith(fenced)) ? 3 : 0;
  }
  if (shown.startsWith("Bashcommand")) return 0;
  if (call.kind === "read") return shows(basename(call.path)) + shows(call.path);
  if (call.kind === "fetch") return shows(call.url);
  if (call.kind === "search") return shows(call.query);
  // An MCP tool is logged as `mcp__server__tool`, and shown by its last part.
  return Number(call.kind === "other" && letters(shown).includes(letters(use.name.split("__").at(-1) ?? "")));
}

/** What is left of a text however it is wrapped, framed or escaped. */
function ascii(text: string): string {
  return text.replace(/[^!-~]+/g, "");
}

function letters(text: string): string {
  return text.toLowerCase().replace(/[^a-z0-9]+/g, "");
}
