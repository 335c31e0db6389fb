import { join } from "node:path";
import { pathsIn, readJson } from "./files.ts";

/** What a running Claude Code says of itself in `sessions/<pid>.json`, once it is past its start-up dialogs. */
export interface LiveState {
  pid: number;
  sessionId: string;
  cwd: string;
  startedAt: number;
  /** When `/clear` or `/resume` last changed the conversation. */
  sessionSince?: number;
  status?: "idle" | "busy" | "shell" | "waiting";
  waitingFor?: string;
  statusUpdatedAt?: number;
}

export function liveStateDir(config: string): string {
  return join(config, "sessions");
}

export function liveStatePath(config: string, pid: number): string {
  return join(liveStateDir(config), `${pid}.json`);
}

/** A killed program leaves its file behind, so each pid is checked. */
export function runningPrograms(config: string): LiveState[] {
  return pathsIn(liveStateDir(config))
    .filter((path) => /\/\d+\.json$/.test(path))
    .flatMap((path) => readJson<LiveState>(path) ?? [])
    .filter(({ pid }) => pid > 0 && isRunning(pid));
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
