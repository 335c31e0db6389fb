import { basename, dirname, resolve } from "node:path";
import { PanewardError } from "../core/errors.ts";
import type { Environment } from "../core/session.ts";
import { Git, GitMissing } from "./git.ts";

export interface Repository {
  /** The main folder, which all its linked worktrees share. */
  root: string;
  /** The top of the checkout that holds the folder asked about. */
  top: string;
  /** Git's own folder for that checkout. */
  gitDir: string;
}

/** The repository that a folder is checked out in, if any. One that git distrusts counts as none, unless `strict`. */
export async function findRepository(
  folder: string,
  env: Environment,
  { strict = false } = {},
): Promise<Repository | null> {
  const git = new Git(folder, env);
  const found = await git
    .attempt(["rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir"])
    .catch((error) => (error instanceof GitMissing ? null : Promise.reject(error)));
  if (strict && found?.complaint.includes("dubious ownership")) throw new PanewardError("refused", found.complaint);
  const [top, gitDir, commonDir] = found?.ok ? found.stdout.split("\n") : [];
  if (!top || !gitDir || !commonDir) return null;
  if (gitDir === commonDir) return { root: top, top, gitDir };
  if (basename(commonDir) === ".git") return { root: dirname(commonDir), top, gitDir };
  // A submodule names its folder in its config. A bare repository has none, and stands for itself.
  const named = await git.ask(["config", "--local", "core.worktree"]);
  return { root: resolve(commonDir, named ?? "."), top, gitDir };
}

export function commonDirOf(git: Git): Promise<string> {
  return git.run(["rev-parse", "--path-format=absolute", "--git-common-dir"]);
}
