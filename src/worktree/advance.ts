import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { PanewardError } from "../core/errors.ts";
import { fullDiskAdvice } from "../system/disk.ts";
import { type Git, nulEnded } from "./git.ts";
import { obstaclesIn } from "./obstacles.ts";
import { Overview } from "./overview.ts";
import { takeBack } from "./take-back.ts";
import { named } from "./wording.ts";

export interface Move {
  branch: string;
  /** Where it must still be. Undefined for a branch that does not exist yet. */
  from: string | undefined;
  /** A descendant of `from`. */
  to: string;
}

/**
 * Moves a branch forward in one step, with the files of the checkout that has it, or refuses and changes nothing.
 * Returns false if the branch is no longer at `from`.
 */
export async function advanceBranch(repo: Git, move: Move): Promise<boolean> {
  const { branch, from, to } = move;
  const ref = `refs/heads/${branch}`;
  const site = await clearTheWay(repo, move);
  if (((await repo.commitOf(ref)) ?? undefined) !== from) return false;

  const { complaint } = site
    ? await fastForward(site.checkout, site.ahead, move)
    : await repo.attempt(["update-ref", "-m", "paneward: merge", ref, to, from ?? ""]);
  if (await repo.isAncestor(to, ref)) return true;
  if (((await repo.commitOf(ref)) ?? undefined) !== from) return false;
  const hint = fullDiskAdvice((site?.checkout ?? repo).folder) ?? "Put that right, then merge again.";
  // While another git holds the index or has switched the branch, what is half written there is that one's.
  const ours =
    site && from && !complaint.includes("index.lock': File exists") && (await site.checkout.currentBranch()) === branch;
  const damaged = ours ? await takeBack(site.checkout, from, to, site.ahead) : [];
  const repair = `\nIt was stopped while writing files. Get them back with git restore: ${named(damaged)}`;
  throw new PanewardError(
    "refused",
    `git would not move ${branch}:\n${complaint}${damaged.length > 0 ? repair : ""}`,
    hint,
  );
}

/** Refuses a move that would touch the user's work. Returns the checkout that has the branch, if any. */
export async function clearTheWay(
  repo: Git,
  { branch, from, to }: Move,
): Promise<{ checkout: Git; ahead: string[] } | null> {
  const { checkouts } = await Overview.read(repo);
  for (const { path } of checkouts.filter((checkout) => checkout.branch === null)) {
    if (await isRebasing(repo.at(path), branch)) {
      throw new PanewardError("refused", `${branch} is being rebased in ${path}.`, "Finish that, then merge again.");
    }
  }
  const [path, ...others] = checkouts.filter((checkout) => checkout.branch === branch).map(({ path }) => path);
  if (path === undefined) return null;
  if (others.length > 0 || !from) {
    throw new PanewardError(
      "refused",
      `${branch} is checked out in ${named([path, ...others])}${from ? "" : " with no commit"}, so it cannot be moved safely.`,
      "Switch to another branch there, then merge again.",
    );
  }
  if (!existsSync(join(path, ".git"))) {
    throw new PanewardError(
      "refused",
      `${branch} is checked out in a folder that is not where git expects it: ${path}`,
      "If that folder was moved, run `git worktree repair` in it. If it was deleted, run `git worktree prune`.",
    );
  }
  const checkout = repo.at(path);
  const { blocked, ahead } = await obstaclesIn(checkout, from, to);
  if (blocked.length === 0) return { checkout, ahead };
  throw new PanewardError(
    "refused",
    `The merge would overwrite your own files in ${path}: ${named(blocked)}`,
    "Nothing there was changed. Commit or move them, then merge again.",
  );
}

async function fastForward(checkout: Git, ahead: string[], { branch, to }: Move): Promise<{ complaint: string }> {
  if ((await checkout.currentBranch()) !== branch) return { complaint: "Its checkout has just switched branches." };
  if (ahead.length > 0) {
    await checkout.attempt(["update-index", "--add", "--remove", "-z", "--stdin"], { input: nulEnded(ahead) });
  }
  return checkout.attempt(["merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", to], {
    config: [`branch.${branch}.mergeOptions=`],
    env: { GIT_REFLOG_ACTION: "paneward" },
  });
}

/** A rebase detaches HEAD, and puts the branch back where it thinks fit when it ends. */
async function isRebasing(checkout: Git, branch: string): Promise<boolean> {
  const gitDir = await checkout.ask(["rev-parse", "--absolute-git-dir"]);
  const files = gitDir ? ["rebase-merge", "rebase-apply"].map((dir) => join(gitDir, dir, "head-name")) : [];
  const names = await Promise.all(files.filter(existsSync).map((file) => readFile(file, "utf8")));
  return names.includes(`refs/heads/${branch}\n`);
}
