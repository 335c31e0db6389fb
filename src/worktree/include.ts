import { constants, existsSync } from "node:fs";
import { cp, mkdtempDisposable, readFile, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PanewardError } from "../core/errors.ts";
import { type Git, nulEnded } from "./git.ts";
import { inParallel } from "./in-parallel.ts";
import { parentsOf, statOf } from "./paths.ts";

export const INCLUDE_FILE = ".worktreeinclude";

/** The ignored files of `source` that its `.worktreeinclude` names. Null if it has none. */
export async function includedFiles(source: Git): Promise<string[] | null> {
  const list = join(source.folder, INCLUDE_FILE);
  if (!existsSync(list)) return null;
  const text = await readFile(list, "utf8");
  if (text.includes("\0")) throw new PanewardError("usage", `${list} is not UTF-8 text.`, "Save it again as UTF-8.");

  await using scratch = await mkdtempDisposable(join(tmpdir(), "paneward-"));
  const patterns = join(scratch.path, "patterns");
  // To git, a pattern that is indented or starts with `./` silently matches nothing.
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim().replace(/^(!?)\.\//, "$1/"));
  await writeFile(patterns, lines.join("\n"));
  const matches = await source.list(["ls-files", "-z", "--others", "--ignored", `--exclude-from=${patterns}`]);
  // An entry that ends in a slash is another repository, such as a worktree.
  return ignoredAmong(
    source,
    matches.filter((path) => !path.endsWith("/")),
  );
}

/** Copies files into a checkout, never over what is there or through a link. Returns those that it copied. */
export async function copyFiles(files: string[], from: string, to: string): Promise<string[]> {
  const free = files.filter(
    (file) => parentsOf(file).every((dir) => statOf(to, dir)?.isDirectory() ?? true) && !statOf(to, file),
  );
  await inParallel(free, 8, (file) =>
    cp(join(from, file), join(to, file), { verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE }),
  );
  return free;
}

export async function ignoredAmong(git: Git, paths: string[], env?: Git["env"]): Promise<string[]> {
  if (paths.length === 0) return [];
  // The leading `./` keeps a name that starts with a colon from being read as a pattern.
  const input = nulEnded(paths.map((path) => `./${path}`));
  const { stdout } = await git.attempt(["check-ignore", "-z", "--stdin"], { input, env });
  return stdout
    .split("\0")
    .filter(Boolean)
    .map((path) => path.slice(2));
}
