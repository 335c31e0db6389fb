import { existsSync } from "node:fs";
import { join } from "node:path";
import { PanewardError } from "../core/errors.ts";
import type { Changes } from "./changes.ts";
import type { Git } from "./git.ts";
import { stageWork } from "./snapshot.ts";
import type { Survey } from "./survey.ts";
import { named } from "./wording.ts";

/** A refusal that the agent can put right in its worktree. */
export class Fixable extends PanewardError {
  constructor(message: string) {
    super("refused", message);
  }
}

/** Settings that stand in for whatever part of an identity git lacks. */
export async function identityOf(git: Git): Promise<string[]> {
  const known = await Promise.all(["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"].map((name) => git.ask(["var", name])));
  if (known.every(Boolean)) return [];
  const [name, email] = await Promise.all(["user.name", "user.email"].map((key) => git.ask(["config", key])));
  return [`user.name=${name || "paneward"}`, `user.email=${email || "paneward@localhost"}`];
}

/** Makes a commit that no branch points at yet. */
export async function commitTree(
  git: Git,
  tree: string,
  parents: string[],
  message: string,
  { sign }: { sign: boolean },
): Promise<string> {
  const signing = sign && (await git.ask(["config", "--type=bool", "commit.gpgSign"])) === "true";
  const flags = [...parents.flatMap((parent) => ["-p", parent]), ...(signing ? ["--gpg-sign"] : [])];
  return git.run(["commit-tree", ...flags, tree], { input: `${message.trim()}\n`, config: await identityOf(git) });
}

/** Commits what the agent left uncommitted, through the repository's own hooks. Returns the branch's tip. */
export async function commitLeftovers(survey: Survey, changes: Changes, message: string): Promise<string> {
  const { checkout } = survey;
  if (!checkout) return changes.head;
  const unfinished = await survey.unfinished();
  if (unfinished && unfinished !== "merge") {
    throw new Fixable(`A ${unfinished} has stopped halfway in the worktree. It must be finished or aborted first.`);
  }
  const unresolved = await unresolvedFiles(survey, changes);
  if (unresolved.length > 0) throw new Fixable(`Conflict markers are still in ${named(unresolved)}.`);
  await refuseStrandedSubmodules(survey, changes);
  await returnToBranch(survey, checkout, changes.head);

  if (!unfinished && changes.tree === (await checkout.treeOf(changes.head))) return changes.head;
  await stageWork(checkout, await survey.dirt());
  if ((await checkout.run(["write-tree"])) !== changes.tree) {
    throw new PanewardError("refused", "The worktree's files changed just now.", "Look at them again: acc diff");
  }
  const text = unfinished ? `Merge ${survey.worktree.base} into ${survey.worktree.branch}` : message;
  const { ok, complaint } = await checkout.attempt(["commit", "--quiet", "--cleanup=whitespace", "--file=-"], {
    input: text,
    // A garbage collection in the background would keep the worktree in use.
    config: [...(await identityOf(checkout)), "maintenance.auto=false"],
    timeout: 600_000,
  });
  if (!ok) throw new Fixable(`The files left uncommitted could not be committed:\n${complaint}`);
  return checkout.run(["rev-parse", "HEAD"]);
}

/** The files whose conflict markers differ between two trees. */
export function markedFiles(git: Git, from: string, to: string): Promise<string[]> {
  return git.pathsBetween(from, to, "-G^(<{7}|>{7}) ");
}

async function unresolvedFiles(survey: Survey, { fork, tree }: Changes): Promise<string[]> {
  const suspects = new Set([...(await survey.dirt()).unmerged, ...(survey.worktree.conflict?.files ?? [])]);
  if (suspects.size === 0) return [];
  const marked = await markedFiles(survey.repo, fork, tree);
  return marked.filter((path) => suspects.has(path));
}

/** Agents sometimes make a branch of their own. A commit must not move that one, which may be the user's. */
async function returnToBranch({ record, overview, worktree }: Survey, checkout: Git, head: string): Promise<void> {
  if (record?.branch === worktree.branch) return;
  const own = overview.local(worktree.branch);
  if (own && !(await checkout.isAncestor(own, head))) {
    throw new Fixable(
      `The worktree is on ${record?.branch ?? "a detached HEAD"}, which lacks commits of its own branch ${worktree.branch}. It must be on that branch, with all the work.`,
    );
  }
  await checkout.run(["update-ref", `refs/heads/${worktree.branch}`, head, own ?? ""]);
  await checkout.run(["symbolic-ref", "HEAD", `refs/heads/${worktree.branch}`]);
}

/** Refuses changes that point a submodule at commits which only the worktree's copy of it has. */
async function refuseStrandedSubmodules(survey: Survey, { files }: Changes): Promise<void> {
  const { checkout } = survey;
  const changed = files
    .map(({ path }) => path)
    .filter((path) => checkout && existsSync(join(checkout.folder, path, ".git")));
  const unpushed = changed.length > 0 ? (await survey.unversioned()).unpushed : [];
  const stranded = changed.filter((path) => unpushed.includes(path));
  if (stranded.length === 0) return;
  throw new Fixable(
    `The changes refer to commits in ${named(stranded)} that no remote has, so nobody else could get them.`,
  );
}

/** Every file that a commit after `known` and up to `tip` adds, even if a later one removes it again. */
export async function filesAdded(repo: Git, tip: string, known: string[]): Promise<string[]> {
  const flags = ["-z", "--format=", "--name-only", "--no-renames", "--diff-filter=A", "--diff-merges=combined"];
  return [...new Set(await repo.list(["log", ...flags, tip, "--not", ...known, "--"]))];
}

/** Refuses commits that add a file which `.worktreeinclude` brought. */
export async function refuseCopiedFiles(survey: Survey, tip: string, known: string[]): Promise<void> {
  const copied = new Set(survey.copied);
  if (copied.size === 0) return;
  const leaked = (await filesAdded(survey.repo, tip, known)).filter((path) => copied.has(path));
  if (leaked.length === 0) return;
  throw new Fixable(
    `The branch's commits add ${named(leaked)}, which came from .worktreeinclude or the set-up script and must stay out of git. The commits must be rewritten without it.`,
  );
}
