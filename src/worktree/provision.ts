import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { appendFile, mkdir, readFile, realpath, rmdir } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { PanewardError } from "../core/errors.ts";
import { expandHome } from "../core/home.ts";
import type { Git } from "./git.ts";
import { BRANCH_PREFIX } from "./overview.ts";
import { commonDirOf } from "./repository.ts";

export const SETUP_SCRIPT = ".openclaw/worktree-setup.sh";

/** Makes the folder that holds a repository's worktrees, and hides it from `git status`. */
export async function openContainer(repo: Git, worktreeDir = ".worktrees"): Promise<string> {
  const wanted = expandHome(worktreeDir, repo.env);
  const folder = isAbsolute(wanted) ? join(wanted, basename(repo.folder)) : resolve(repo.folder, wanted);
  await mkdir(folder, { recursive: true });
  const container = await realpath(folder);
  const inside = relative(repo.folder, container);
  if (/^\.\.(\/|$)/.test(inside)) return container;

  if (inside === "" || (await repo.ask(["ls-files", "--", `:(literal)${inside}`]))) {
    throw new PanewardError(
      "usage",
      `Worktrees cannot go in ${container}: it holds the repository's own files.`,
      "Set worktreeDir to a folder of their own.",
    );
  }
  // Unlike a .gitignore in the folder, this outlives `git clean -x`.
  const exclude = join(await commonDirOf(repo), "info", "exclude");
  const pattern = `/${inside.replace(/[\\*?[]/g, "\\$&")}/`;
  if (!existsSync(exclude) || !(await readFile(exclude, "utf8")).split(/\r?\n/).includes(pattern)) {
    await mkdir(dirname(exclude), { recursive: true });
    await appendFile(exclude, `\n${pattern}\n`);
  }
  return container;
}

/** Removes the folder around a worktree that has gone, if it was the last. */
export async function closeContainer(worktreePath: string): Promise<void> {
  await rmdir(dirname(worktreePath)).catch(() => {});
}

/** The random end keeps a later session of the same name off this one's folder, branch and pull request. */
export function placeFor(container: string, sessionName: string): { path: string; branch: string } {
  const words = sessionName.toLowerCase().match(/[a-z0-9]+/g) ?? ["job"];
  const slug = `${words.join("-").slice(0, 40)}-${randomBytes(3).toString("hex")}`;
  return { path: join(container, slug), branch: BRANCH_PREFIX + slug };
}

/**
 * Tells git of a new, still empty checkout, on a branch that exists unless `from` starts it. Returns git's own
 * folder for it. Git trips over a worktree that another git is just registering, so callers take turns.
 */
export async function register(repo: Git, path: string, branch: string | null, from: string | null): Promise<string> {
  const target =
    from === null ? [path, `${branch}`] : [...(branch === null ? ["--detach"] : ["-b", branch]), path, from];
  await repo.run(["worktree", "add", "--quiet", "--no-checkout", ...target]);
  return repo.at(path).run(["rev-parse", "--absolute-git-dir"]);
}

/** Writes a registered checkout's files. Returns the complaint of a post-checkout hook that failed. */
export async function populate(checkout: Git): Promise<string | null> {
  // One worker a core.
  await checkout.run(["read-tree", "-u", "--reset", "HEAD"], { config: ["checkout.workers=0"] });
  const head = await checkout.run(["rev-parse", "HEAD"]);
  const hookArgs = ["0".repeat(head.length), head, "1"];
  const hook = await checkout.attempt(["hook", "run", "--ignore-missing", "post-checkout", "--", ...hookArgs]);
  return hook.ok ? null : hook.complaint;
}

/** Takes back a checkout that no agent has worked in. */
export async function unregister(repo: Git, path: string): Promise<void> {
  await repo.attempt(["worktree", "remove", "--force", path]);
  await closeContainer(path);
}

/** The set-up script as a commit has it, so that neither an agent nor an uncommitted edit decides what runs. */
export async function setupScriptAt(repo: Git, commit: string): Promise<{ text: string; executable: boolean } | null> {
  const [mode, , blob] = (await repo.run(["ls-tree", "--full-tree", commit, "--", SETUP_SCRIPT])).split(/\s/);
  if (!blob) return null;
  return { text: await repo.run(["cat-file", "blob", blob]), executable: mode === "100755" };
}
