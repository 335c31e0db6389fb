import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Environment, Pane } from "../core/session.ts";

export function attachCommand({ socket }: Pane, name: string): string[] {
  return ["tmux", "-u", "-S", socket, "attach", "-t", name];
}

/** One look at a pane, without the cost of attaching. */
export async function peek({ socket, id }: Pane, { PATH }: Environment): Promise<string> {
  const args = ["-u", "-N", "-S", socket, "capture-pane", "-p", "-t", id];
  const { stdout } = await promisify(execFile)("tmux", args, { env: { PATH } });
  return stdout.replace(/\n{3,}/g, "\n\n").replace(/^\n+|\s+$/g, "");
}
