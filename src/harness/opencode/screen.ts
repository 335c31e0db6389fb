import type { Screen } from "../../core/terminal.ts";
import { type Run, styleAt, styledRows, textOf } from "../shared/styled.ts";

export interface Box {
  draft: string;
  /** The line under the draft: `Build · MODEL PROVIDER`, or `Shell` after a typed `!`. */
  status: string;
}

const BAR = "┃";
const BARRED = /^\s*┃/;
const STATUS = /^(Shell$|\S.* · \S)/;
const PLACEHOLDER = /^(Ask anything|Run a command)… "/;

/**
 * The input box. Past messages, tool output and dialogs have the same bar, so it is known by its place: the lowest
 * barred block, ending in a status line where those end in an empty one. Whatever the agent writes is above it.
 */
export function readBox(screen: Screen): Box | null {
  const bottom = screen.lines.findLastIndex((line) => BARRED.test(line));
  if (bottom < 0) return null;
  const column = screen.lines[bottom]?.indexOf(BAR) ?? 0;
  // Suggestions stand right on top of the box, with less padding.
  const top = screen.lines.findLastIndex((line, y) => y < bottom && line.slice(column, column + 3).trim() !== BAR) + 1;
  const lines = styledRows(screen.styled)
    .slice(top, bottom + 1)
    .map((runs) => insideBox(runs, column));
  const status = lines.pop() ?? "";
  if (!STATUS.test(status)) return null;
  const draft = lines.join("\n").trim();
  return { draft: PLACEHOLDER.test(draft) ? "" : draft, status };
}

/** A row's text from the bar to where the page's background returns: a sidebar or panel may follow. */
function insideBox(runs: Run[], column: number): string {
  const page = styleAt(runs, column - 1)?.background;
  const filled = styleAt(runs, column + 1)?.background !== page;
  let end = 0;
  for (const run of runs) {
    if (filled && end > column && run.background === page) break;
    end += run.text.length;
  }
  return textOf(runs)
    .slice(column + 1, end)
    .trim();
}
