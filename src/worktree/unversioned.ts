import { existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { PanewardError } from "../core/errors.ts";
import { type Git, SUBMODULE_MODE } from "./git.ts";
import { statOf } from "./paths.ts";

/** Folders that a package manager or a tool fills again by itself. */
const REGENERATED = new Set(["node_modules", "__pycache__", ".gradle", ".next", ".nuxt", ".turbo", ".tox"]);
const REGENERATED_MARKS = ["CACHEDIR.TAG", "pyvenv.cfg"];
/** A file's time comes from a coarser clock than `Date.now()`. */
const CLOCK_SLACK_MS = 50;

/** What a checkout holds that `git status` is silent about. */
export interface Unversioned {
  /** Ignored files and folders, and files that git was told not to look at. */
  hidden: string[];
  /** Every submodule that is checked out, at any depth. */
  submodules: string[];
  /** Those with commits that none of their remotes has. */
  unpushed: string[];
}

export async function readUnversioned(git: Git): Promise<Unversioned> {
  const [status, index] = await Promise.all([
    git.list(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching"]),
    git.list(["ls-files", "-z", "-v", "--stage"]),
  ]);
  const pathOf = (entry: string): string => entry.slice(entry.indexOf("\t") + 1);
  const found: Unversioned = {
    hidden: [
      ...status.filter((entry) => entry.startsWith("!!")).map((entry) => entry.slice(3).replace(/\/$/, "")),
      ...index
        .filter((entry) => /^[a-zS]/.test(entry))
        .map(pathOf)
        .filter((path) => existsSync(join(git.folder, path))),
    ],
    submodules: [],
    unpushed: [],
  };
  for (const path of index.filter((entry) => entry.startsWith(SUBMODULE_MODE, 2)).map(pathOf)) {
    const submodule = git.at(join(git.folder, path));
    if (!existsSync(join(submodule.folder, ".git"))) {
      if (existsSync(submodule.folder)) found.hidden.push(path);
      continue;
    }
    const own = ["HEAD", "--branches", "--glob=refs/stash*", "--not", "--remotes", "--"];
    found.submodules.push(path);
    if (await submodule.run(["rev-list", "--max-count=1", ...own])) found.unpushed.push(path);
    const inner = await readUnversioned(submodule);
    for (const key of ["hidden", "submodules", "unpushed"] as const) {
      found[key].push(...inner[key].map((innerPath) => `${path}/${innerPath}`));
    }
  }
  return found;
}

/** The files at or under `path` that were written since provisioning, and that `source` has no equal of. */
export function writtenSince(top: string, path: string, readyAt: number, source: string): string[] {
  const full = join(top, path);
  if (path.includes("\ufffd") && !statOf(top, path)) {
    const message = `The worktree stays, because the name of ${full} is not UTF-8, so the file cannot be kept.`;
    throw new PanewardError("refused", message, "Rename or delete it, then try again.");
  }
  const stat = lstatSync(full);
  if (stat.isDirectory()) {
    const names = readdirSync(full);
    if (REGENERATED.has(basename(path)) || REGENERATED_MARKS.some((mark) => names.includes(mark))) return [];
    return names.flatMap((name) => writtenSince(top, `${path}/${name}`, readyAt, source));
  }
  if (!stat.isFile() || stat.ctimeMs < readyAt - CLOCK_SLACK_MS) return [];
  const original = join(source, path);
  const comparable = stat.size < 2 ** 24 && existsSync(original) && lstatSync(original).size === stat.size;
  return comparable && lstatSync(original).isFile() && readFileSync(original).equals(readFileSync(full)) ? [] : [path];
}
