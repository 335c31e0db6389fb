import { existsSync } from "node:fs";
import { cp, mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Environment } from "../core/session.ts";
import { Git, type GitOptions, nulEnded } from "./git.ts";
import { ignoredAmong } from "./include.ts";
import { findRepository } from "./repository.ts";
import { readStamp } from "./stamp.ts";

/** What `git status` shows of a checkout. */
export interface Dirt {
  /** Changed or untracked files that a commit can take. */
  files: string[];
  /** Those that git counts as in conflict. */
  unmerged: string[];
  /** Those that were staged and then edited again. */
  restaged: string[];
  /** Copies from `.worktreeinclude` that are staged, or no longer ignored. */
  exposed: string[];
  /** Repositories inside it, and submodules with uncommitted changes: no commit here can take their files. */
  nested: string[];
}

/** How many fields stand before the path in each kind of porcelain v2 entry. */
const FIELDS: Record<string, number> = { "1": 8, u: 10, "?": 1 };

export function noDirt(): Dirt {
  return { files: [], unmerged: [], restaged: [], exposed: [], nested: [] };
}

/** Reads every file's state afresh, and changes nothing. */
const THOROUGH: GitOptions = { config: ["core.untrackedCache=false"] };

/** Lets git note in the index what it has seen, which makes the next look several times quicker. */
export const REMEMBERING: GitOptions = {
  env: { GIT_OPTIONAL_LOCKS: "1" },
  config: ["core.untrackedCache=true", "status.showUntrackedFiles=all", "core.preloadIndex=false"],
};

export async function readDirt(git: Git, gitDir: string, options = THOROUGH, only: string[] = []): Promise<Dirt> {
  const flags = ["--porcelain=v2", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=none"];
  const entries = await git.list(["status", ...flags, "--", ...only.map((path) => `:(literal)${path}`)], options);
  const copied = new Set(readStamp(gitDir)?.copied);
  const dirt = noDirt();
  for (const entry of entries) {
    const fields = entry.split(" ");
    const [kind = "", staged = "", submodule = ""] = fields;
    if (!(kind in FIELDS)) continue;
    const path = fields.slice(FIELDS[kind]).join(" ");
    const isNew = kind === "?" || /^(A.|.A)$/.test(staged);
    const holdsFiles = path.endsWith("/") || (kind === "1" && /^S.(M.|.U)$/.test(submodule));
    if (holdsFiles) dirt.nested.push(path.replace(/\/$/, ""));
    else if (isNew && copied.has(path)) dirt.exposed.push(path);
    else dirt.files.push(path);
    if (kind === "u") dirt.unmerged.push(path);
    if (kind === "1" && !staged.includes(".") && !copied.has(path)) dirt.restaged.push(path);
  }
  return dirt;
}

/** Stages all the work in a checkout, and nothing that was copied into it. Files in `asStaged` stay as they are. */
export async function stageWork(git: Git, dirt: Dirt, env?: Environment, asStaged: string[] = []): Promise<void> {
  if (dirt.exposed.length > 0) {
    await git.run(["update-index", "--force-remove", "-z", "--stdin"], { input: nulEnded(dirt.exposed), env });
  }
  // git refuses to be told of an ignored path, even to leave it out.
  const ignored = new Set(await ignoredAmong(git, dirt.exposed, env));
  const leftOut = [...dirt.exposed.filter((path) => !ignored.has(path)), ...dirt.nested, ...asStaged];
  await git.run(["add", "--all", "--sparse", "--pathspec-from-file=-", "--pathspec-file-nul"], {
    input: nulEnded([".", ...leftOut.map((path) => `:(exclude,literal)${path}`)]),
    env,
  });
}

/** The tree that a commit of all the work would have. It changes no file, ref or index. */
export async function snapshotTree(git: Git, gitDir: string, dirt: Dirt, asStaged?: string[]): Promise<string> {
  await using scratch = await mkdtempDisposable(join(tmpdir(), "paneward-"));
  const env = { GIT_INDEX_FILE: join(scratch.path, "index") };
  const index = join(gitDir, "index");
  // Git tells by the index's own age which entries it must read again.
  if (existsSync(index)) await cp(index, env.GIT_INDEX_FILE, { preserveTimestamps: true });
  if (dirt.files.length + dirt.exposed.length > 0) await stageWork(git, dirt, env, asStaged);
  return await git.run(["write-tree"], { env });
}

/** An id for the contents of a folder's checkout, committed or not. Null outside git. */
export async function fingerprint(folder: string, env: Environment): Promise<string | null> {
  const repository = await findRepository(folder, env);
  if (!repository) return null;
  const git = new Git(repository.top, env);
  return snapshotTree(git, repository.gitDir, await readDirt(git, repository.gitDir));
}

/** The files that differ from an earlier fingerprint, by their paths from the top of the checkout. */
export async function changedFiles(folder: string, env: Environment, since: string): Promise<string[]> {
  const now = await fingerprint(folder, env);
  return now ? new Git(folder, env).pathsBetween(since, now) : [];
}
