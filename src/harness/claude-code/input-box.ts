import type { Screen } from "../../core/terminal.ts";
import { type Run, styledRows, textOf } from "../shared/styled.ts";

/** Past messages and a dialog's focus have the same glyph, but a plain space after it. */
export const PROMPT_GLYPH = "❯\u00a0";
const SHELL_GLYPH = "!\u00a0";
/** Only the program draws in the first column, so no reply can imitate this. */
const RULE = /^─{2}.*─$/;
const SCROLLED = /^─+ ↑ \d+ more/;
/** A dialog is held back while there is a draft, and for a moment after each keystroke. */
const HOLDING =
  /^ {0,2}(Send or clear your message|You can answer in a moment|Claude has a question for you|Waiting for permission…)/;
/** Remarks and a framed notice may stand between that row and the box. */
const NOTICE_ROWS = 8;

export interface ShownBox {
  draft: string;
  /** Text that is on screen only with the box. */
  marker: string;
  /** The passing remarks just above it. */
  remarks: string;
  /** The row that says a dialog is held back. A reply can imitate it, so it counts only with the live state. */
  holding: number | undefined;
}

export function findInputBox({ lines, styled }: Screen): ShownBox | null {
  const last = lines.findLastIndex((line) => RULE.test(line));
  // In a low window, a notice can push the bottom of a full box out of sight.
  const isCut = SCROLLED.test(lines[last] ?? "") || lines[last + 1]?.startsWith(PROMPT_GLYPH);
  const bottom = isCut ? lines.length : last;
  const top = lines.findLastIndex((line, row) => row < bottom && RULE.test(line));
  if (top < 0) return null;
  const first = `${lines[top + 1]}\u00a0`;
  const scrolled = SCROLLED.exec(lines[top] ?? "")?.[0];
  const marker = [PROMPT_GLYPH, SHELL_GLYPH].find((glyph) => first.startsWith(glyph)) ?? scrolled;
  if (!marker) return null;

  const rows = styledRows(styled.slice(0, bottom)).slice(top + 1);
  const draft = rows
    .map((runs) => typedText(runs).slice(2))
    .join("\n")
    .trim();
  const holding = lines.findLastIndex((line, row) => row < top && row >= top - NOTICE_ROWS && HOLDING.test(line));
  return {
    marker,
    draft: marker === SHELL_GLYPH ? `!${draft}` : draft,
    remarks: lines[top - 1]?.trim() ?? "",
    holding: holding < 0 ? undefined : holding,
  };
}

/** Whether Claude Code says that it keeps a draft in its stash. */
export function hasStash(box: ShownBox | null): boolean {
  return box?.remarks.includes("draft stashed") ?? false;
}

/** Placeholders and suggestions are dim, except for the cursor on their first letter. */
function typedText(runs: Run[]): string {
  return textOf(runs.filter(({ dim, reverse }, index) => !dim && !(reverse && runs[index + 1]?.dim)));
}
