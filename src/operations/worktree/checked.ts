import { join } from "node:path";
import { clearTheWay, type Move } from "../../worktree/advance.ts";
import { Fixable } from "../../worktree/commit.ts";
import { register, unregister } from "../../worktree/provision.ts";
import { requiredChecks, runChecks } from "../unattended/required-checks.ts";
import { containerOf } from "./build.ts";
import { furnish } from "./furnish.ts";
import { inTurn, type Job, keyOf } from "./job.ts";

/** Runs the repository's required checks on a merge's result, in a checkout of its own. Merges take turns, so one will do. */
export async function requireChecksPass(job: Job, move: Move, base: string): Promise<void> {
  const { context, repo } = job;
  const checks = await requiredChecks(context, repo.folder);
  if (checks.length === 0) return;
  // Checks take minutes, so what would stop the merge anyway is said first.
  await clearTheWay(repo, move);
  const path = join(await containerOf(context, repo), `merge-check-${keyOf(context, repo)}`);
  const clear = (): Promise<void> => inTurn(context, repo, "register", () => unregister(repo, path));
  // A merge that was killed leaves its checkout.
  await clear();

  context.progress("Checking out the merged result for the required checks");
  const gitDir = await inTurn(context, repo, "register", () => register(repo, path, null, move.to));
  try {
    await furnish(context, { checkout: repo.at(path), gitDir, branch: "", source: job.worktree.source, base });
    const failed = await runChecks(context, checks, path);
    if (!failed) return;
    throw new Fixable(
      `The required check \`${failed.command}\` ${failed.ending} on the merged result, so nothing was merged${failed.output ? `:\n${failed.output}` : "."}`,
    );
  } finally {
    await clear();
  }
}
