import { statSync } from "node:fs";
import { basename } from "node:path";
import type { Conversation, ConversationQuery } from "../../core/harness.ts";
import { oneLine } from "../../core/text.ts";
import { recordsBackward, recordsForward } from "../shared/jsonl.ts";
import { configDir, pathsIn, projectDir, projectDirs, realPath } from "./files.ts";
import { runningPrograms } from "./live-state.ts";
import { promptIn, type TranscriptRecord } from "./records.ts";

const TRANSCRIPT = /\/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\.jsonl$/;
/** Claude Code repeats a conversation's title near the end of its file. */
const TITLE_SEARCH_RECORDS = 60;
const TITLE_LENGTH = 100;

export async function conversations({ env, limit, cwd, id }: ConversationQuery): Promise<Conversation[]> {
  const config = configDir(env, cwd);
  const folder = cwd && realPath(cwd);
  const open = new Set(runningPrograms(config).map(({ sessionId }) => sessionId));
  const files = (folder ? [projectDir(config, folder)] : projectDirs(config))
    .flatMap((dir) => pathsIn(dir))
    .filter((path) => TRANSCRIPT.test(path) && (!id || basename(path).startsWith(id)))
    .map((path) => ({ path, updatedAt: Math.round(statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) }))
    .sort((a, b) => b.updatedAt - a.updatedAt);

  const found: Conversation[] = [];
  for (const { path, updatedAt } of files) {
    if (found.length >= limit) break;
    const first = firstPrompt(path);
    // Two folders can share a slug.
    if (!first || (folder && first.cwd.normalize() !== folder.normalize())) continue;
    const id = basename(path, ".jsonl");
    const title = oneLine(titleOf(path) ?? first.text, TITLE_LENGTH);
    found.push({ id, cwd: first.cwd, title, updatedAt, open: open.has(id) });
  }
  return found;
}

function firstPrompt(path: string): { text: string; cwd: string } | undefined {
  for (const record of recordsForward<TranscriptRecord>(path)) {
    const text = promptIn(record);
    if (text && record.cwd) return { text, cwd: record.cwd };
  }
  return undefined;
}

function titleOf(path: string): string | undefined {
  const recent = [...recordsBackward<TranscriptRecord>(path).take(TITLE_SEARCH_RECORDS)];
  return recent.find((record) => record.customTitle)?.customTitle ?? recent.find((record) => record.aiTitle)?.aiTitle;
}
