import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { DAY_MS } from "../../../core/time.ts";
import { recordsForward } from "../../shared/jsonl.ts";
import type { RolloutRecord, SessionMeta } from "./records.ts";

/** A rewind goes on under the same id in a new file, whose name ends in a second id. */
const NAME = /^rollout-[\dT-]{19}-([\da-f-]{36})(?:_[\da-f-]+)?\.jsonl$/;

export interface RolloutFile {
  path: string;
  threadId: string;
}

/** Codex files a rollout under the local day on which it was made. */
export function dayFolder(home: string, time: number): string {
  const date = new Date(time);
  const parts = [date.getFullYear(), date.getMonth() + 1, date.getDate()];
  return join(home, "sessions", ...parts.map((part) => String(part).padStart(2, "0")));
}

/** The rollouts made since about `time`, oldest first. A day either way allows for Codex's own time zone. */
export function rolloutsSince(home: string, time: number): RolloutFile[] {
  const folders = new Set<string>();
  // Half days, because a change of clocks makes a day shorter.
  for (let at = time - DAY_MS; at <= Date.now() + 1.5 * DAY_MS; at += DAY_MS / 2) folders.add(dayFolder(home, at));
  return [...folders].filter(existsSync).flatMap((folder) =>
    readdirSync(folder)
      .sort()
      .flatMap((name) => {
        const threadId = NAME.exec(name)?.[1];
        return threadId ? { path: `${folder}/${name}`, threadId } : [];
      }),
  );
}

/** A thread's id is a version 7 UUID, which begins with the time that it was made. */
export function birthOf(threadId: string): number {
  return Math.min(Number.parseInt(threadId.replace("-", "").slice(0, 12), 16) || 0, Date.now());
}

/** Undefined until the first line has been written. */
export function metaOf(path: string): SessionMeta | undefined {
  const [first] = recordsForward<RolloutRecord>(path, (line) => line.includes('"type":"session_meta"'));
  return first?.type === "session_meta" ? first.payload : undefined;
}
