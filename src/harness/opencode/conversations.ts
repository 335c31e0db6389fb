import { existsSync, realpathSync } from "node:fs";
import { readlink } from "node:fs/promises";
import { execa } from "execa";
import type { Conversation, ConversationQuery } from "../../core/harness.ts";
import { Database } from "./database.ts";
import { databasePath } from "./locations.ts";

/** A running OpenCode that a person started. */
export interface Window {
  args: string;
  cwd: string | null;
}

/** The program, but not its server, which outlives every window. */
const WINDOW = /^\s*(\d+) +(?:\/.*?\/|\S*\/)?opencode2?(?:\.exe)?(?! +serv)((?: .*)?)$/;

export async function conversations({ env, limit, cwd, id }: ConversationQuery): Promise<Conversation[]> {
  const path = databasePath(env);
  if (!existsSync(path)) return [];
  using database = new Database(path);
  const folder = cwd && existsSync(cwd) ? realpathSync(cwd) : cwd;
  const rows = database.conversations({ id: id ?? null, cwd: folder ?? null, limit });
  const windows = rows.length > 0 ? await openWindows() : [];
  return rows.map((row) => ({
    id: row.id,
    cwd: row.directory,
    title: row.title ?? row.opening ?? "",
    updatedAt: row.time_updated,
    open: windows.some((window) => mayShow(window, row.id, row.directory)),
  }));
}

/** OpenCode does not record what a window shows. A needless fork costs less than two writers, so doubt means yes. */
export function mayShow({ args, cwd }: Window, id: string, directory: string): boolean {
  // As paneward starts it. What such a pane shows is in paneward's own store.
  if (args.endsWith(` --standalone ${cwd}`)) return false;
  return args.includes(id) || cwd === directory;
}

async function openWindows(): Promise<Window[]> {
  const { stdout } = await execa({ lines: true })`ps -ww -U ${process.getuid?.() ?? 0} -o pid=,args=`;
  const found = stdout.map((line) => WINDOW.exec(line)).filter((match) => match !== null);
  return Promise.all(found.map(async ([, pid = "", args = ""]) => ({ args, cwd: await cwdOf(pid).catch(() => null) })));
}

async function cwdOf(pid: string): Promise<string | null> {
  if (process.platform === "linux") return readlink(`/proc/${pid}/cwd`);
  return /^n(.*)$/m.exec((await execa`lsof -a -d cwd -F n -p ${pid}`).stdout)?.[1] ?? null;
}
