import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { Conversation, ConversationQuery } from "../../core/harness.ts";
import { oneLine } from "../../core/text.ts";
import { lockedAmong } from "../../system/file-locks.ts";
import { codexHome } from "./home.ts";

/** The source of a subagent's or a review's thread is a JSON object. */
const NEWEST = `
  SELECT id, cwd, substr(coalesce(nullif(name, ''), title), 1, 1000) AS title, updated_at_ms AS updatedAt
  FROM threads
  WHERE NOT archived AND source NOT LIKE '{"subagent"%' AND ($id IS NULL OR id = $id) AND ($cwd IS NULL OR cwd = $cwd)
  ORDER BY updated_at_ms DESC LIMIT $limit`;

/** Reads Codex's own index of its threads. */
export async function conversations({ env, limit, cwd, id }: ConversationQuery): Promise<Conversation[]> {
  const path = join(env.CODEX_SQLITE_HOME || codexHome(env), "state_5.sqlite");
  if (!existsSync(path)) return [];
  using index = new DatabaseSync(path, { readOnly: true, timeout: 2000 });
  const filter = { limit, id: id ?? null, cwd: cwd ? realpathSync(cwd) : null };
  const threads = index.prepare(NEWEST).all(filter) as unknown as Omit<Conversation, "open">[];

  const lockOf = (thread: { id: string }): string => join(codexHome(env), "thread-writer-locks", `${thread.id}.lock`);
  const locked = lockedAmong(threads.map(lockOf));
  return threads.map((thread) => ({ ...thread, title: oneLine(thread.title), open: locked.includes(lockOf(thread)) }));
}
