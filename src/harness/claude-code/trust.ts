import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { realPath } from "./files.ts";

/** What the trust dialog may name for a launch in `cwd`: that folder, or in a git worktree the repository. */
export function launchedFolders(cwd: string): string[] {
  const folder = realPath(cwd);
  const repository = repositoryOfWorktree(folder);
  return repository ? [folder, repository] : [folder];
}

function repositoryOfWorktree(folder: string): string | undefined {
  const link = join(folder, ".git");
  if (!existsSync(link)) return folder === dirname(folder) ? undefined : repositoryOfWorktree(dirname(folder));
  const follow = (file: string) =>
    realpathSync(resolve(dirname(file), readFileSync(file, "utf8").replace(/^gitdir: |\r?\n$/g, "")));
  try {
    const own = follow(link);
    const common = dirname(dirname(own));
    // Any folder can claim to be a worktree, so the repository must name it too.
    if (basename(dirname(own)) !== "worktrees" || follow(join(own, "gitdir")) !== link) return undefined;
    return basename(common) === ".git" ? dirname(common) : common;
  } catch {
    // A main checkout, whose `.git` is a folder.
    return undefined;
  }
}
