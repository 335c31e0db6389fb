import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Git } from "./git.ts";

export type Unfinished = "merge" | "rebase" | "cherry-pick" | "revert";

/** The git command that has stopped halfway in a checkout, by the signs that `git status` goes by. */
export async function readUnfinished(checkout: Git, gitDir: string): Promise<Unfinished | undefined> {
  const has = (name: string): boolean => existsSync(join(gitDir, name));
  // In the reftable format such a ref is no file. Asking git always would slow a list of worktrees.
  const hasRef = async (name: string): Promise<boolean> =>
    has("reftable") ? (await checkout.commitOf(name)) !== null : has(name);

  if (has("MERGE_HEAD")) return "merge";
  if (has("rebase-merge") || has("rebase-apply")) return "rebase";
  if (await hasRef("CHERRY_PICK_HEAD")) return "cherry-pick";
  if (await hasRef("REVERT_HEAD")) return "revert";
  // Once the commit that stopped a series has been made by hand, only the list of the rest is left.
  if (!has("sequencer/todo")) return undefined;
  return readFileSync(join(gitDir, "sequencer/todo"), "utf8").startsWith("revert") ? "revert" : "cherry-pick";
}
