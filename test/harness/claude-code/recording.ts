import { readFileSync } from "node:fs";
import { join } from "node:path";
import { initialState, TranscriptReader } from "../../../src/harness/claude-code/transcript.ts";
import { styledRows, textOf } from "../../../src/harness/shared/styled.ts";

// What record.ts saved.

const read = (name: string) => readFileSync(join(import.meta.dirname, "fixtures", name), "utf8");

export const RECORDS = read("transcript.jsonl")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

const MOMENTS = JSON.parse(read("moments.json"));
export const MOMENT_NAMES = Object.keys(MOMENTS);

export function screenOf(styled: string[]) {
  return { styled, lines: styledRows(styled).map((runs) => textOf(runs).replace(/ +$/, "")) };
}

/** The screen at a recorded moment, and all else that was known just after the live state last changed. */
export function moment(name: string) {
  const { live, records, styled } = MOMENTS[name];
  const reader = new TranscriptReader(initialState(0));
  for (const record of RECORDS.slice(0, records)) reader.take(record);
  const pending = [...reader.pending.values()];
  const known = { live, transcript: reader.state, pending, launched: [], now: live?.statusUpdatedAt ?? 0 };
  return { screen: screenOf(styled), known };
}
