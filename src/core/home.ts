import { homedir } from "node:os";
import type { Environment } from "./session.ts";

export function expandHome(path: string, env: Environment): string {
  return path.replace(/^~(?=\/|$)/, () => env.HOME ?? homedir());
}
