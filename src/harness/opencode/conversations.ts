import { existsSync, realpathSync } from "node:fs";
import { basename } from "node:path";
import type { Conversation, ConversationQuery } from "../../core/harness.ts";
import { type RunningProgram, runningPrograms } from "../../system/running-programs.ts";
import { Database } from "./database.ts";
import { LINK_FOLDER, readNote } from "./link.ts";
import { databasePath } from "./locations.ts";

/** The program, but not its server, which may outlive every window. */
const WINDOW = /^(?:\/.*?\/|\S*\/)?opencode2?(?:\.exe)?(?! serv)(?: |$)/;

export async function conversations({ env, limit, cwd, id }: ConversationQuery): Promise<Conversation[]> {
  const path = databasePath(env);
  if (!existsSync(path)) return [];
  using database = new Database(path);
  const folder = cwd && existsSync(cwd) ? realpathSync(cwd) : cwd;
  const rows = database.conversations({ id: id ?? null, cwd: folder ?? null, limit });
  const windows = rows.length > 0 ? runningPrograms(WINDOW).map(mayShow) : [];
  return rows.map((row) => ({
    id: row.id,
    cwd: row.directory,
    title: row.title ?? row.opening ?? "",
    updatedAt: row.time_updated,
    open: windows.some((shows) => shows(row.id, row.directory)),
  }));
}

function mayShow({ commandLine, cwd, openPaths }: RunningProgram): (id: string, directory: string) => boolean {
  const link = openPaths.find((path) => basename(path) === LINK_FOLDER);
  const shown = link && readNote(link, "view")?.sessionId;
  // A pane of paneward's, by its arguments if its plugin has yet to load.
  if (link || commandLine.endsWith(` --standalone ${cwd}`)) return (id) => id === shown;
  // OpenCode does not record what a window shows. A needless fork costs less than two writers, so doubt means yes.
  return (id, directory) => commandLine.includes(id) || cwd === directory;
}
