import { PanewardError } from "../core/errors.ts";
import { commitTree, identityOf, markedFiles } from "./commit.ts";
import type { Git } from "./git.ts";
import { obstaclesIn } from "./obstacles.ts";
import { named } from "./wording.ts";

export type MergeMethod = "merge" | "squash";

/** Works out the commit that the base would move to, in git's object store alone. It is `base` if there is nothing to add. */
export async function computeMerge(
  repo: Git,
  { base, tip, method, message }: { base: string; tip: string; method: MergeMethod; message: string },
): Promise<{ commit: string } | { conflicts: string[] }> {
  const { tree, conflicts } = await mergeTrees(repo, base, tip);
  if (conflicts) return { conflicts };
  if (tree === (await repo.treeOf(base))) return { commit: base };
  if (method === "merge" && (await repo.isAncestor(base, tip))) return { commit: tip };
  return { commit: await commitTree(repo, tree, method === "merge" ? [base, tip] : [base], message, { sign: true }) };
}

async function mergeTrees(repo: Git, ours: string, theirs: string): Promise<{ tree: string; conflicts?: string[] }> {
  const merge = await repo.attempt(["merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ours, theirs]);
  const [tree, ...conflicts] = merge.stdout.split("\0").filter(Boolean);
  if (!tree) {
    const hint = /^usage:|unknown rev/.test(merge.complaint) ? "Merging needs git 2.39 or newer." : undefined;
    throw new PanewardError("failed", `git could not work out the merge:\n${merge.complaint}`, hint);
  }
  return merge.ok ? { tree } : { tree, conflicts };
}

/**
 * Starts merging the base into a worktree, and leaves the conflicts in its files. The agent then has only
 * files to edit: a sandboxed one may not write to git's folder. Returns the files that got conflict markers.
 */
export async function exposeConflicts(checkout: Git, branch: string, base: string): Promise<string[]> {
  const { tree } = await mergeTrees(checkout, "HEAD", base);
  const { blocked } = await obstaclesIn(checkout, "HEAD", tree);
  if (blocked.length > 0) {
    throw new PanewardError(
      "refused",
      `The branch conflicts with its base, and these files in ${checkout.folder} are in the way of resolving that: ${named(blocked)}`,
      "Move them, then merge again.",
    );
  }
  const { complaint } = await checkout.attempt(["merge", "--no-commit", "--no-ff", "--no-autostash", base], {
    config: [...(await identityOf(checkout)), `branch.${branch}.mergeOptions=`, "merge.verifySignatures=false"],
  });
  if (!(await checkout.commitOf("MERGE_HEAD"))) {
    throw new PanewardError("failed", `The base could not be merged into ${checkout.folder}:\n${complaint}`);
  }
  return markedFiles(checkout, "HEAD", tree);
}
