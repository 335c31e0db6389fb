export interface Option {
  number: number;
  /** Without the description beside it. */
  label: string;
  row: string;
}

/** The numbered list that ends a dialog. Options that are scrolled out of sight are missing. */
export interface Menu {
  options: Option[];
  focus: Option | undefined;
  /** All the rows above the list, the transcript's too. */
  above: string[];
  footer: string;
}

const OPTION = /^( {0,4})([›> ]) (\d+)\. (.*)/;
const KEY_HINTS = /\b(enter|esc)\b/i;

/**
 * Reads from the bottom up, so that numbered lines in a reply or a command are never taken for options. Ask only
 * when the input box is not up.
 */
export function readMenu(lines: string[]): Menu | null {
  const end = lines.findLastIndex(Boolean);
  const last = lines.findLastIndex((line) => OPTION.test(line));
  const footer = lines.slice(Math.max(last + 1, end - 2), end + 1).join("\n");
  if (last === -1 || !KEY_HINTS.test(footer)) return null;

  const options: Option[] = [];
  let top = last;
  let focus: Option | undefined;
  for (let row = last; row >= 0 && options[0]?.number !== 1; row--) {
    const line = lines[row] ?? "";
    const [, , pointer, number, text] = OPTION.exec(line) ?? [];
    if (text === undefined) {
      if (line.startsWith("     ")) continue;
      break;
    }
    if (options[0] && Number(number) !== options[0].number - 1) break;
    const option = { number: Number(number), label: labelAt(lines, row, line.length - text.length), row: line };
    options.unshift(option);
    if (pointer !== " ") focus = option;
    top = row;
  }
  return { options, focus, above: lines.slice(0, top), footer };
}

/** A label wraps within its own column. */
function labelAt(lines: string[], row: number, column: number): string {
  const pieces = [lines[row] ?? ""];
  for (let next = row + 1; (lines[next]?.search(/\S/) ?? -1) >= column; next++) pieces.push(lines[next] ?? "");
  return pieces
    .map((line) => line.slice(column).split(/ {2,}/)[0])
    .filter(Boolean)
    .join(" ");
}

/** A dialog's own words. Two blank rows part it from the transcript. */
export function textAbove(menu: Menu): string {
  const own =
    menu.above
      .join("\n")
      .trimEnd()
      .split(/\n{3,}/)
      .at(-1) ?? "";
  return own.replace(/^ {2}/gm, "").trim();
}
