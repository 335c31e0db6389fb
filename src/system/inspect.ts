import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";

/** Without a UTF-8 locale, `ps` and `lsof` would spell out other alphabets in escapes. */
const OPTIONS = { env: { LC_ALL: "en_US.UTF-8" }, encoding: "utf8", maxBuffer: Infinity } as const;

/** A process may end, close a file or belong to someone else at any moment. */
export function unlessGone<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Linux: the id of every process. */
export function procIds(): number[] {
  return readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) ? Number(name) : []));
}

/** Linux: one of a process's files under /proc. */
export function procFile(pid: number, name: string, encoding: BufferEncoding = "utf8"): string | undefined {
  return unlessGone(() => readFileSync(`/proc/${pid}/${name}`, encoding));
}

/** Linux: where one of a process's links under /proc leads. */
export function procLink(pid: number, name: string): string | undefined {
  return unlessGone(() => readlinkSync(`/proc/${pid}/${name}`));
}

/** macOS: these columns of `ps` for every process, by its id. */
export function ps(columns: string[], ...flags: string[]): Map<number, string> {
  const format = ["pid", ...columns].flatMap((column) => ["-o", `${column}=`]);
  const rows = execFileSync("/bin/ps", ["-A", "-ww", ...format, ...flags], OPTIONS).matchAll(/^ *(\d+) +(.*)$/gm);
  return new Map([...rows].map(([, pid, rest = ""]) => [Number(pid), rest.trim()]));
}

/** macOS: the name (`n`) or inode (`i`) of each open file that `lsof` finds. */
export function lsof(field: "n" | "i", ...args: string[]): string[] {
  // It exits with 1 when it finds nothing, or may not see some process. Without -nP it looks up each socket's host.
  const { stdout, error } = spawnSync("/usr/sbin/lsof", ["-nP", `-F${field}`, ...args], OPTIONS);
  if (error) throw error;
  return stdout.split("\n").flatMap((row) => (row.startsWith(field) ? row.slice(1) : []));
}
