import { hash } from "node:crypto";
import { PanewardError } from "../core/errors.ts";
import { snapshotTree } from "./snapshot.ts";
import type { Survey } from "./survey.ts";

const MAX_COMMITS = 200;

export interface FileChange {
  path: string;
  /** Null for a binary file. */
  added: number | null;
  removed: number | null;
}

/** A worktree's work, committed or not, as it stands now. */
export interface Changes {
  /** Changes with any commit or edit, so that a decision can name what it was made on. */
  id: string;
  head: string;
  /** The commit of the base that the work builds on. */
  fork: string;
  /** All the work, as one tree. */
  tree: string;
  /** Newest first. */
  commits: { id: string; subject: string }[];
  files: FileChange[];
  uncommitted: string[];
  /** Never committed: repositories inside it, and provisioned files that git does not ignore. */
  leftOut: string[];
}

export async function readChanges(survey: Survey): Promise<Changes> {
  const { repo, checkout, worktree } = survey;
  const [head] = survey.tips;
  if (!head) throw new PanewardError("not_found", `The worktree and its branch ${worktree.branch} have been deleted.`);
  const bases = survey.bases.length > 0 ? survey.bases : [worktree.start];
  const dirt = await survey.dirt();
  const dirty = checkout && dirt.files.length > 0;
  // While the base is being merged in, the files already build on it.
  const incoming = (await survey.unfinished()) === "merge" ? await checkout?.commitOf("MERGE_HEAD") : null;
  const [tree, fork, commits] = await Promise.all([
    dirty ? snapshotTree(checkout, worktree.gitDir, dirt) : repo.treeOf(head),
    repo.ask(["merge-base", incoming ?? head, ...bases]).then((found) => found ?? worktree.start),
    repo.list(["log", `--max-count=${MAX_COMMITS}`, "--format=%H %s", head, "--not", ...bases, "--"]),
  ]);
  const stats = await repo.list(["diff-tree", "-r", "-z", "--numstat", "--no-renames", fork, tree]);
  const id = changesId(head, tree);
  return {
    id: worktree.alias?.id === id ? worktree.alias.knownAs : id,
    head,
    fork,
    tree,
    commits: commits.map((row) => ({ id: row.slice(0, head.length), subject: row.slice(head.length + 1) })),
    files: stats.map(parseStat),
    uncommitted: dirt.files,
    leftOut: [...dirt.nested, ...dirt.exposed],
  };
}

/** Whether the work still builds on commits that the base has lost since it began, as by a reset or an amend. */
export async function carriesDroppedCommits({ repo, worktree }: Survey, { fork, head }: Changes): Promise<boolean> {
  return !(await repo.isAncestor(worktree.start, fork)) && repo.isAncestor(worktree.start, head);
}

export function changesId(head: string, tree: string): string {
  return hash("sha256", `${head} ${tree}`).slice(0, 12);
}

function parseStat(row: string): FileChange {
  const [added, removed, ...path] = row.split("\t");
  const count = (field?: string): number | null => (field === "-" ? null : Number(field));
  return { path: path.join("\t"), added: count(added), removed: count(removed) };
}

/** The changes as a patch, cut at a line's end if it is longer than `limit` characters. */
export async function readPatch(
  { repo }: Survey,
  { fork, tree }: Changes,
  { limit, only, except }: { limit: number; only: string[]; except: string[] },
): Promise<{ patch: string; truncated: boolean }> {
  const paths = [...only.map((path) => `:(top)${path}`), ...except.map((path) => `:(top,exclude,literal)${path}`)];
  const text = await repo.run(["diff-tree", "-r", "--patch", "-M", fork, tree, "--", ...paths], { limit: limit + 2 });
  const truncated = text.length > limit;
  return { patch: truncated ? text.slice(0, Math.max(0, text.lastIndexOf("\n", limit))) : text, truncated };
}
