import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Screen } from "../../../src/core/terminal.ts";
import { newThread, readRecord } from "../../../src/harness/codex/log/thread.ts";

export const FIXTURES = join(import.meta.dirname, "fixtures");

export const recordedNames = () => readdirSync(FIXTURES).map((file) => file.replace(".json", ""));

/** A screen of the real program, with its turn's log and what that log tells. */
export function recorded(name: string) {
  const { screen, log } = JSON.parse(readFileSync(join(FIXTURES, `${name}.json`), "utf8"));
  const thread = newThread(log.find((record) => record.payload.thread_id)?.payload.thread_id ?? "");
  const facts = log.flatMap((record) => readRecord(thread, record));
  return { screen: screen as Screen, log, facts, known: { ...thread, helpersAtWork: false } };
}
