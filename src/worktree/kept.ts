import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Git } from "./git.ts";
import { BRANCH_PREFIX } from "./overview.ts";
import { commonDirOf } from "./repository.ts";
import { short } from "./wording.ts";

// Where a worktree's work is kept once the worktree has gone. Both places are named after its branch.

const REFS = "refs/paneward/";
const FOLDERS = "paneward-kept";
/** What `mkdtemp` adds. */
const RANDOM_END = /-\w{6}$/;

export interface Keepings {
  refs: string[];
  folders: string[];
}

/** Keeps a commit under a ref that no branch list shows and no ordinary push sends. */
export async function keepCommit(repo: Git, branch: string, commit: string): Promise<string> {
  const ref = `${REFS}${slugOf(branch)}/${short(commit)}`;
  await repo.run(["update-ref", ref, commit]);
  return ref;
}

/** Makes a folder for files that no commit can hold. */
export async function newKeptFolder(repo: Git, branch: string): Promise<string> {
  const parent = join(await commonDirOf(repo), FOLDERS);
  await mkdir(parent, { recursive: true });
  return mkdtemp(join(parent, `${slugOf(branch)}-`));
}

/** Reads all that a repository keeps. The result gives one branch's share. */
export async function readKeepings(repo: Git): Promise<(branch: string) => Keepings> {
  const parent = join(await commonDirOf(repo), FOLDERS);
  const refs = Map.groupBy(await repo.list(["for-each-ref", "--format=%(refname)", REFS]), (ref) => ref.split("/")[2]);
  const folders = Map.groupBy(existsSync(parent) ? await readdir(parent) : [], (name) => name.replace(RANDOM_END, ""));
  return (branch) => ({
    refs: refs.get(slugOf(branch)) ?? [],
    folders: (folders.get(slugOf(branch)) ?? []).map((name) => join(parent, name)),
  });
}

export async function dropKeepings(repo: Git, { refs, folders }: Keepings): Promise<void> {
  await repo.run(["update-ref", "--stdin"], { input: refs.map((ref) => `delete ${ref}\n`).join("") });
  for (const folder of folders) await rm(folder, { recursive: true });
}

function slugOf(branch: string): string {
  return branch.slice(BRANCH_PREFIX.length);
}
