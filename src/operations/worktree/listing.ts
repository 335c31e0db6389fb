import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import { reportError } from "../../core/errors.ts";
import { optional } from "../../core/schema.ts";
import { holdsWorktree } from "../../core/worktree.ts";
import type { Git } from "../../worktree/git.ts";
import { inParallel } from "../../worktree/in-parallel.ts";
import { Overview } from "../../worktree/overview.ts";
import { Survey } from "../../worktree/survey.ts";
import type { Context } from "../operation.ts";
import { resolveSession } from "../resolve.ts";
import { isBusy, Job } from "./job.ts";

export const onlySessionField = optional("Only this session's worktree.", z.string());

/** The named session's worktree, else every session's, newest first. */
export function jobsFor(context: Context, ref: string | undefined, removedSince = Number.POSITIVE_INFINITY): Job[] {
  if (ref !== undefined) return [new Job(context, resolveSession(context, ref))];
  return context.store.sessions
    .withWorktrees()
    .filter(({ worktree }) => (worktree?.removedAt ?? Number.POSITIVE_INFINITY) >= removedSince)
    .map((session) => new Job(context, session));
}

/** Reads each repository's overview once, since reading it takes longer with every worktree. */
export function sharedOverviews(): (repo: Git) => Promise<Overview> {
  const overviews = new Map<string, Promise<Overview>>();
  return (repo) => {
    const overview = overviews.get(repo.folder) ?? Overview.read(repo);
    overviews.set(repo.folder, overview);
    return overview;
  };
}

/** Derives each worktree's state from git and stores it. Returns what is amiss with any, by session id. */
export async function refresh(jobs: Job[]): Promise<Map<string, string>> {
  const overviewOf = sharedOverviews();
  const problems = new Map<string, string>();
  await inParallel(jobs, 2 * availableParallelism(), async (job) => {
    const { repo, session } = job;
    if (!holdsWorktree(session.worktree)) return;
    try {
      if (!existsSync(repo.folder)) throw new Error("its repository has been moved or deleted");
      const survey = new Survey(await overviewOf(repo), session.worktree);
      // While the agent works, its watcher keeps the state.
      const state = isBusy(session) ? session.worktree.state : await survey.state(false);
      if (!survey.checkout)
        problems.set(job.id, survey.foreign ? "its folder is no longer a worktree" : "its folder has been deleted");
      // What another process has recorded meanwhile is newer.
      const overtaken = !isDeepStrictEqual(job.worktree, session.worktree);
      if (state !== session.worktree.state && !overtaken) job.update({ state });
    } catch (error) {
      problems.set(job.id, reportError(error).message);
    }
  });
  return problems;
}
