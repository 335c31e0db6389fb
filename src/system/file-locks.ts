import { spawnSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";

/** Those of `paths` that a running process holds a lock on. Outside Linux, having the file open counts. */
export function lockedAmong(paths: string[]): string[] {
  const files = paths.flatMap((path) => {
    const inode = statSync(path, { bigint: true, throwIfNoEntry: false })?.ino;
    return inode === undefined ? [] : { path, inode: String(inode) };
  });
  if (files.length === 0) return [];
  const held = new Set(heldInodes(files.map(({ path }) => path)).map(([, inode]) => inode));
  return files.filter(({ inode }) => held.has(inode)).map(({ path }) => path);
}

function heldInodes(paths: string[]): RegExpStringIterator<RegExpExecArray> {
  if (process.platform === "linux") return readFileSync("/proc/locks", "utf8").matchAll(/ \w+:\w+:(\d+) /g);
  return spawnSync("/usr/sbin/lsof", ["-Fi", "--", ...paths], { encoding: "utf8" }).stdout.matchAll(/^i(\d+)$/gm);
}
