import { homedir } from "node:os";
import { join } from "node:path";
import type { Environment } from "../../core/session.ts";

/** Where Codex keeps its settings and logs. */
export function codexHome(env: Environment): string {
  return env.CODEX_HOME || join(env.HOME ?? homedir(), ".codex");
}
