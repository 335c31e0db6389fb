import type { Screen } from "../../../core/terminal.ts";
import type { InputBox } from "../../shared/composer.ts";
import { styleAt, styledRows } from "../../shared/styled.ts";

/** `»` stands for the highest effort, and `!` for a shell command. */
const PROMPT = /^[›»!]( |$)/;
const INDENT = 2;

export interface Box extends InputBox {
  /** The rows above and below it, which carry Codex's notices. */
  above: string[];
  below: string[];
}

/**
 * The input box, if it has the keys. It is found from the cursor, because it has rules around it only while Codex
 * does not know the terminal's colours. A past message has the same prompt, but dim; a menu's focus has it in reverse.
 */
export function readBox({ lines, styled, cursor }: Screen): Box | null {
  if (!cursor.visible) return null;
  const top = lines.findLastIndex((line, row) => row <= cursor.y && /^\S/.test(line));
  const first = lines[top] ?? "";
  if (!PROMPT.test(first)) return null;
  const runs = styledRows(styled.slice(0, top + 1))[top] ?? [];
  const prompt = styleAt(runs, 0);
  if (!prompt || prompt.dim || prompt.reverse) return null;

  let end = cursor.y + 1;
  while (lines[end]?.startsWith("  ")) end++;
  const typed = lines
    .slice(top, end)
    .map((line) => line.slice(INDENT))
    .join("\n");
  const atStart = cursor.y === top && cursor.x === INDENT;
  const isEmpty = atStart && (typed === "" || styleAt(runs, INDENT)?.dim);
  const draft = `${first.startsWith("!") ? "!" : ""}${isEmpty ? "" : typed || " "}`;
  return { draft, marker: first, above: lines.slice(0, top), below: lines.slice(end) };
}

export function inPlanMode(box: Box): boolean {
  return / {2}Plan mode\b/.test(box.below.findLast(Boolean) ?? "");
}

/** It stands between the box and the row of hints. */
export function hasStatusLine(box: Box): boolean {
  return box.below.filter((line) => /^ {2}\S/.test(line)).length > 1;
}

export function hasBackgroundShell(box: Box): boolean {
  return notices(box).some((line) => /\d+ background terminals? running/.test(line));
}

export function hasAsides(box: Box): boolean {
  return notices(box).some((line) => /^ {2}\? \d+ questions?\b/.test(line));
}

export function hasQueue(box: Box): boolean {
  return box.above.some((line) => /^• (Messages to be submitted|Queued follow-up inputs)/.test(line));
}

function notices(box: Box): string[] {
  return box.above.filter(Boolean).slice(-5);
}
