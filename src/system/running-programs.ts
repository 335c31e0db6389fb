import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";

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

function commandLines(): [pid: string, commandLine: string][] {
  if (process.platform !== "linux") {
    return linesOf("ps", "-A", "-ww", "-o", "pid=,args=").map((row) => {
      const [pid = "", ...words] = row.trim().split(" ");
      return [pid, words.join(" ")];
    });
  }
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => [
      pid,
      unlessGone(() => readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0"))
        .join(" ")
        .trim(),
    ]);
}

function pathsOf(pid: string, kind: "cwd" | "fd"): string[] {
  if (process.platform !== "linux") {
    const lines = linesOf("lsof", "-a", "-p", pid, "-d", kind === "cwd" ? kind : "0-9999", "-Fn");
    return lines.filter((line) => line.startsWith("n")).map((line) => line.slice(1));
  }
  const links = kind === "cwd" ? [kind] : unlessGone(() => readdirSync(`/proc/${pid}/fd`).map((fd) => `fd/${fd}`));
  return links.flatMap((link) => unlessGone(() => [readlinkSync(`/proc/${pid}/${link}`)]));
}

/** A process may end, or close a file, at any moment. */
function unlessGone(read: () => string[]): string[] {
  try {
    return read();
  } catch {
    return [];
  }
}

function linesOf(program: string, ...args: string[]): string[] {
  // Without a UTF-8 locale, both would spell out other alphabets in escapes.
  const env = { PATH: process.env.PATH, LC_ALL: "en_US.UTF-8" };
  const { stdout, error } = spawnSync(program, args, { env, encoding: "utf8", maxBuffer: Infinity });
  if (error) throw error;
  return stdout.split("\n");
}
