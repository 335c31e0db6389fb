import { readdirSync } from "node:fs";
import { lsof, procFile, procIds, procLink, ps, unlessGone } from "./inspect.ts";

export interface RunningProgram {
  commandLine: string;
  cwd: string | undefined;
  /** The files and folders that it holds open. */
  openPaths: string[];
}

/** The processes whose command line matches. Other users' have no paths. */
export function runningPrograms(pattern: RegExp): RunningProgram[] {
  return commandLines()
    .filter(([, commandLine]) => pattern.test(commandLine))
    .map(([pid, commandLine]) => ({ commandLine, cwd: pathsOf(pid, "cwd")[0], openPaths: pathsOf(pid, "fd") }));
}

function commandLines(): [pid: number, commandLine: string][] {
  if (process.platform !== "linux") return [...ps(["command"])];
  return procIds().map((pid) => [pid, procFile(pid, "cmdline")?.replaceAll("\0", " ").trim() ?? ""]);
}

function pathsOf(pid: number, kind: "cwd" | "fd"): string[] {
  if (process.platform !== "linux") return lsof("n", "-a", "-p", String(pid), "-d", kind === "cwd" ? kind : "0-9999");
  const links = kind === "cwd" ? [kind] : unlessGone(() => readdirSync(`/proc/${pid}/fd`).map((fd) => `fd/${fd}`));
  return links?.flatMap((link) => procLink(pid, link) ?? []) ?? [];
}
