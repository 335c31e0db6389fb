import { readFileSync, statSync } from "node:fs";
import { lsof } from "./inspect.ts";

/** Those of `paths` that a running process holds a lock on. Outside Linux, having the file open counts. */
export function lockedAmong(paths: string[]): string[] {
  const files = paths.flatMap((path) => {
    const inode = statSync(path, { bigint: true, throwIfNoEntry: false })?.ino;
    return inode === undefined ? [] : { path, inode: String(inode) };
  });
  if (files.length === 0) return [];
  const held = new Set(heldInodes(files.map(({ path }) => path)));
  return files.filter(({ inode }) => held.has(inode)).map(({ path }) => path);
}

function heldInodes(paths: string[]): string[] {
  if (process.platform !== "linux") return lsof("i", "--", ...paths);
  return readFileSync("/proc/locks", "utf8").match(/(?<= \w+:\w+:)\d+(?= )/g) ?? [];
}
