import { commitTree } from "./commit.ts";
import type { Git } from "./git.ts";
import { keepCommit } from "./kept.ts";
import { snapshotTree } from "./snapshot.ts";
import type { Survey } from "./survey.ts";

const UNCOMMITTED = "Uncommitted work";

/** Keeps whatever of a worktree its base lacks, committed or not. Returns the ref, if one was needed. */
export async function keepWork(survey: Survey): Promise<string | undefined> {
  const commit = await workAsCommit(survey);
  return commit && keepCommit(survey.repo, survey.worktree.branch, commit);
}

/** One commit with whatever of a worktree its base lacks, if there is anything. It changes no file, ref or index. */
export async function workAsCommit(survey: Survey): Promise<string | undefined> {
  const { repo, checkout, worktree, tips, bases } = survey;
  const [head] = tips;
  const dirt = await survey.dirt();
  const commit = (tree: string, parents: string[], what: string): Promise<string> =>
    commitTree(repo, tree, parents, `${what} of ${worktree.branch}`, { sign: false });

  if (checkout && dirt.files.length > 0) {
    // A file that was staged and then edited again has a version that only the index holds.
    const staged = dirt.restaged.length > 0 && (await snapshotTree(checkout, worktree.gitDir, dirt, dirt.restaged));
    const parents = staged ? [...tips, await commit(staged, tips, "Staged work")] : tips;
    const tree = await snapshotTree(checkout, worktree.gitDir, dirt);
    return commit(tree, parents, UNCOMMITTED);
  }
  if (!head || !(await repo.run(["rev-list", "--max-count=1", ...tips, "--not", ...bases, "--"]))) return undefined;
  return tips.length > 1 ? commit(await repo.treeOf(head), tips, "HEAD and branch") : head;
}

/** In a checkout of what `workAsCommit` made, makes the files that were uncommitted so again. */
export async function uncommitKept(checkout: Git, branch: string): Promise<void> {
  const subject = await checkout.run(["log", "--max-count=1", "--format=%s"]);
  if (subject === `${UNCOMMITTED} of ${branch}`)
    await checkout.run(["reset", "--quiet", "--intent-to-add", "HEAD^", "--"]);
}
