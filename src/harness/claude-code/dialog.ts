import { withoutSidePane } from "./side-pane.ts";

/** The keys on offer, such as `tab to amend · esc to cancel`. */
const HINT = /(^|· )(press )?(enter|esc|tab|space) to \w/i;
const HINT_START = /^\s*\S+ (twice )?to \w/;
const FRAME = /^(─{10}|▔{10})/;
/** Typed text and descriptions are indented further, so neither can pass for a row. */
const NUMBERED_ROW = /^(?: {1,3}([❯↑↓]) | {3,5})(\d+)\.(?: (.*))?$/;
const FOCUSED_ROW = /^( {1,3})❯ +(.*)$/;
const SCROLL_NOTE = /^\s*([↑↓] \d+ more|\+\d+ more options)/;
const ENDS_ROW = new RegExp(`${SCROLL_NOTE.source}|^ {7}(Next|Submit)$`);

export interface Row {
  /** Counted from 1, as shown. In a list without numbers, its place. */
  number: number;
  /** With whatever wraps or is described below it. */
  label: string;
  focused: boolean;
  /** Its first line, as on screen. */
  line: string;
}

/** What has taken the input box's place. In a small window, its top and some rows may be out of sight. */
export interface Dialog {
  /** The lines above the rows. */
  body: string[];
  /** Its top is out of sight. */
  clipped: boolean;
  rows: Row[];
  /** The line that has the focus mark, which need not be a numbered row. */
  focusLine: string | undefined;
  /** Empty while the dialog takes no keys. */
  hint: string;
}

export function readDialog(wholeLines: string[]): Dialog {
  const screenLines = withoutSidePane(wholeLines);
  const end = screenLines.findLastIndex((line) => line.trim()) + 1;
  const hintStart = findHint(screenLines, end);
  const framed = screenLines.slice(0, hintStart);
  const lines = framed.slice(framed.findLastIndex((line) => FRAME.test(line)) + 1);
  const { start, rows } = numberedRows(lines) ?? plainRows(lines) ?? { start: lines.length, rows: [] };
  return {
    body: lines.slice(0, start).filter((line) => !SCROLL_NOTE.test(line)),
    clipped: lines.length === framed.length,
    rows,
    focusLine: lines.findLast((line) => FOCUSED_ROW.test(line)),
    hint: joined(screenLines.slice(hintStart, end)),
  };
}

/** The hint is last, and wraps in a narrow window. */
function findHint(lines: string[], end: number): number {
  let start = end;
  for (let row = end - 1; row >= Math.max(0, end - 3); row--) {
    const line = lines[row] ?? "";
    if (!line.trim() || SCROLL_NOTE.test(line) || NUMBERED_ROW.test(line) || /^ {5}/.test(line)) break;
    if ((HINT_START.test(line) || HINT.test(line.trim())) && HINT.test(joined(lines.slice(row, end)))) start = row;
  }
  return start;
}

/** The last run of rising numbers. A list in a command or a plan lies above it. */
function numberedRows(lines: string[]): { start: number; rows: Row[] } | undefined {
  const rows: Row[] = [];
  let start = lines.length;
  for (let index = lines.length - 1; index >= 0 && rows[0]?.number !== 1; index--) {
    const line = lines[index] ?? "";
    const [, mark, digits, first = ""] = NUMBERED_ROW.exec(line) ?? [];
    if (!digits && FOCUSED_ROW.test(line) && !/❯ {2}/.test(line)) break;
    if (!digits) continue;
    const number = Number(digits);
    if (rows[0] && number !== rows[0].number - 1) break;
    const below = lines.slice(index + 1, start);
    const indent = line.indexOf(`${digits}.`) + 1;
    const stop = below.findIndex((next) => next.trim() && (next.search(/\S/) <= indent || ENDS_ROW.test(next)));
    const label = joined([first, ...(stop < 0 ? below : below.slice(0, stop))]);
    rows.unshift({ number, label, focused: mark === "❯", line });
    start = index;
  }
  return rows.length > 0 ? { start, rows } : undefined;
}

/** The lines around the focus that begin in its column. */
function plainRows(lines: string[]): { start: number; rows: Row[] } | undefined {
  const focus = lines.findLastIndex((line) => FOCUSED_ROW.test(line));
  if (focus < 0) return undefined;
  const column = (lines[focus]?.indexOf("❯") ?? 0) + 2;
  const isRow = (index: number) => index === focus || /^[ ✔]*$/.test(lines[index]?.slice(0, column) || "-");
  let start = focus;
  let end = focus;
  while (isRow(start - 1)) start--;
  while (isRow(end)) end++;
  const rows = lines.slice(start, end).map((line, index) => {
    return { number: index + 1, label: line.slice(column).trim(), focused: start + index === focus, line };
  });
  return { start, rows };
}

function joined(lines: string[]): string {
  return lines
    .map((line) => line.trim())
    .filter(Boolean)
    .join(" ");
}

/** What the keys in a hint do, for a dialog that has no rows. */
export function hintedKeys(hint: string): { key: string; label: string }[] {
  const KEYS: Record<string, string> = { enter: "Enter", esc: "Escape", "shift+tab": "BTab" };
  return hint.split(" · ").flatMap((part) => {
    const [, name = "", label = ""] = /^(?:press )?(\S+) to (.+)$/i.exec(part) ?? [];
    const key = KEYS[name.toLowerCase()];
    return key ? { key, label: label.charAt(0).toUpperCase() + label.slice(1) } : [];
  });
}
