import { styleText } from "node:util";
import { eastAsianWidth } from "get-east-asian-width";
import type { Block, Tone } from "../core/document.ts";
import { cut, oneLine } from "../core/text.ts";
import { visible } from "./visible.ts";

export interface TerminalOptions {
  color: boolean;
  /** Tables are fitted to it. Other text is left to the terminal's own wrapping, so that it can be copied. */
  width?: number;
}

type Style = Parameters<typeof styleText>[0];
type Paint = (text: string, style: Style | undefined) => string;

const TONES: Record<Tone, Style> = {
  heading: "bold",
  muted: "dim",
  good: "green",
  attention: ["bold", "yellow"],
  bad: "red",
};
const DIFF_STYLES: Record<string, Style> = { "+": "green", "-": "red", "@": "cyan" };
const GAP = "  ";
const NARROWEST_COLUMN = 12;

/** Lines for a terminal, with no line end after the last. */
export function toTerminal(blocks: Block[], { color, width = Number.POSITIVE_INFINITY }: TerminalOptions): string {
  const paint: Paint = (text, style) =>
    color && style && text ? styleText(style, text, { validateStream: false }) : text;
  return blocks
    .flatMap((block, index) => {
      const followsTable = block.kind === "table" && blocks[index - 1]?.kind === "table";
      return [...(followsTable ? [""] : []), ...linesOf(block, paint, width)];
    })
    .join("\n");
}

function linesOf(block: Block, paint: Paint, width: number): string[] {
  switch (block.kind) {
    case "line":
      return [paint(visible(block.text), block.tone && TONES[block.tone])];
    case "prose":
      return [visible(block.text).trimEnd()];
    case "code":
      return visible(block.text)
        .split("\n")
        .map(
          (row) =>
            `${paint("│", "dim")} ${paint(row, block.language === "diff" ? DIFF_STYLES[row.charAt(0)] : undefined)}`,
        );
    case "fields":
      return labelled(block.rows, (label) => paint(label, "dim"));
    case "table":
      return tableLines([block.head, ...block.rows], width).map((row, index) => paint(row, index ? undefined : "bold"));
    case "actions":
      return labelled(
        block.actions.map((action) => ["url" in action ? action.url : `acc ${action.typed}`, action.label]),
        (command) => GAP + paint(command, "cyan"),
      );
  }
}

function labelled(rows: [string, string][], decorate: (label: string) => string): string[] {
  const column = rows.reduce((most, [label]) => Math.max(most, widthOf(visible(label))), 0);
  return rows.map(
    ([label, value]) =>
      decorate(pad(visible(label), column)) + GAP + visible(value).replaceAll("\n", `\n${pad("", column)}${GAP}`),
  );
}

/** Aligned columns. Where they do not fit, the last gives way. */
function tableLines(table: string[][], width: number): string[] {
  const rows = table.map((row) => row.map((cell) => oneLine(visible(cell), Number.POSITIVE_INFINITY)));
  const columns = (rows[0] ?? [])
    .slice(0, -1)
    .map((_, at) => rows.reduce((most, row) => Math.max(most, widthOf(row[at] ?? "")), 0));
  const room = Math.max(
    NARROWEST_COLUMN,
    columns.reduce((left, column) => left - column - GAP.length, width),
  );
  return rows.map((row) =>
    row
      .map((cell, at) => (columns[at] === undefined ? narrowed(cell, room) : pad(cell, columns[at])))
      .join(GAP)
      .trimEnd(),
  );
}

function narrowed(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  let start = cut(text, width - 1);
  while (widthOf(start) >= width) start = cut(start, start.length - 1);
  return `${start}…`;
}

function pad(text: string, width: number): string {
  return text + " ".repeat(Math.max(0, width - widthOf(text)));
}

function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : unicodeWidthOf(text);
}

/** Code point by code point: loading a grapheme segmenter would double the time that `acc list` takes. */
function unicodeWidthOf(text: string): number {
  const spacing = [...text.replace(/[\p{Mn}\p{Me}\p{Cf}]/gu, "")];
  return spacing.reduce((width, character) => width + eastAsianWidth(character.codePointAt(0) ?? 0), 0);
}
