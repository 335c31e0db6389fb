import { mkdir } from "node:fs/promises";
import type { Worktree } from "../../core/worktree.ts";
import type { Git } from "../../worktree/git.ts";
import { openContainer, register, unregister } from "../../worktree/provision.ts";
import { writeStamp } from "../../worktree/stamp.ts";
import type { Context } from "../operation.ts";
import { furnish } from "./furnish.ts";
import { inTurn } from "./job.ts";

/** The folder for a repository's worktrees. The removal of the last one takes it away, hence the turn. */
export function containerOf(context: Context, repo: Git): Promise<string> {
  return inTurn(context, repo, "register", () => openContainer(repo, context.settings.worktreeDir));
}

/** Makes the checkout and records it on the session. A failure leaves nothing new behind. */
export async function build(
  context: Context,
  repo: Git,
  sessionId: string,
  planned: Omit<Worktree, "gitDir">,
  { from, base, cwd }: { from: string; base: string; cwd: string },
): Promise<string[]> {
  const { sessions } = context.store;
  const { path, branch, source } = planned;
  const before = sessions.get(sessionId);
  const hadBranch = before.worktree && (await repo.commitOf(`refs/heads/${branch}`));
  let registered = false;
  try {
    const gitDir = await inTurn(context, repo, "register", () => register(repo, path, branch, hadBranch ? null : from));
    registered = true;
    // Recorded before the slow part, so that one which a killed launch leaves can still be listed and removed.
    writeStamp(gitDir, { branch, copied: [], readyAt: Date.now(), unfilled: true });
    sessions.update(sessionId, { cwd, worktree: { ...planned, gitDir } });
    const notes = await furnish(context, { checkout: repo.at(path), gitDir, branch, source, base });
    await mkdir(cwd, { recursive: true });
    return notes;
  } catch (error) {
    if (registered) await inTurn(context, repo, "register", () => unregister(repo, path));
    if (!hadBranch) await repo.attempt(["update-ref", "-d", `refs/heads/${branch}`, from]);
    sessions.update(sessionId, { cwd: before.cwd, worktree: before.worktree });
    throw error;
  }
}
