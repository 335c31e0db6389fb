import type { Screen } from "../../../core/terminal.ts";
import { readMenu } from "./menu.ts";

/** The question of a form that is in view. */
export interface FormPage {
  /** Counts from 0. */
  position: number;
  marker: string;
  /** The number of the option that has the focus. */
  focus: number | undefined;
  noteOpen: boolean;
}

export const CONFIRM_GAPS = "Submit with unanswered questions?";
export const NOTE_HINT = "esc to clear notes";
export const ASIDE_FOOTER = "enter submit";

export function readFormPage({ lines }: Screen): FormPage | null {
  const top = lines.findLastIndex((line) => /^ {2}Question \d+\/\d+( \(.*)?$/.test(line));
  const [marker, number] = /Question (\d+)\/\d+/.exec(lines[top] ?? "") ?? [];
  if (!marker) return null;
  const rows = lines.slice(top).filter(Boolean);
  const focus = rows.map((line) => /^ {2}› (\d+)\. /.exec(line)?.[1]).find(Boolean);
  const noteOpen = rows.slice(-3).some((line) => line.includes(NOTE_HINT));
  return { position: Number(number) - 1, marker, focus: focus ? Number(focus) : undefined, noteOpen };
}

export function confirmsGaps({ lines }: Screen): boolean {
  const menu = readMenu(lines);
  return menu?.options[0]?.label === "Proceed" && menu.above.some((line) => line.trim() === CONFIRM_GAPS);
}

/** The rows of the open question that the agent did not stop for. */
export function readAside({ lines }: Screen): string[] | null {
  const rows = lines.filter(Boolean);
  if (!rows.slice(-3).some((line) => line.startsWith(`  ${ASIDE_FOOTER}`))) return null;
  return rows.slice(rows.findLastIndex((line) => /^\S/.test(line)) + 1);
}
