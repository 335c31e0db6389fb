import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** What paneward notes in git's own folder for a worktree. Only a worktree that bears it is ever removed. */
export interface Stamp {
  /** The branch that the worktree was made for, whose name is never used twice. */
  branch: string;
  /** The files that came from `.worktreeinclude` or the set-up script, which are never committed. */
  copied: string[];
  /** When provisioning ended: what is older is nobody's work. */
  readyAt: number;
  /** Set until its files have been checked out. */
  unfilled?: boolean;
}

const FILE = "paneward.json";

/** In one step, since other processes read it while a worktree is being set up. */
export function writeStamp(gitDir: string, stamp: Stamp): void {
  const path = join(gitDir, FILE);
  writeFileSync(`${path}.new`, JSON.stringify(stamp));
  renameSync(`${path}.new`, path);
}

export function readStamp(gitDir: string): Stamp | null {
  const path = join(gitDir, FILE);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : null;
}
