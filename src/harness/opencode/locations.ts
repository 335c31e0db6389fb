import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Environment } from "../../core/session.ts";

export function databasePath(env: Environment): string {
  return resolve(dataDir(env), env.OPENCODE_DB ?? "opencode.db");
}

/** Where OpenCode sends its agent for long output, plans and scratch files. The logins are not among them. */
export function ownFolders(env: Environment): string[] {
  return [
    join(dataDir(env), "tool-output"),
    join(dataDir(env), "shell"),
    join(env.HOME ?? homedir(), ".opencode", "plan"),
    join(env.TMPDIR ?? tmpdir(), "opencode"),
  ];
}

function dataDir(env: Environment): string {
  return join(env.XDG_DATA_HOME || join(env.HOME ?? homedir(), ".local", "share"), "opencode");
}
