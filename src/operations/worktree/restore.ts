import { mkdir } from "node:fs/promises";
import { join, relative } from "node:path";
import { PanewardError } from "../../core/errors.ts";
import { isLive, type Session } from "../../core/session.ts";
import { keepCommit } from "../../worktree/kept.ts";
import { Overview } from "../../worktree/overview.ts";
import { Survey } from "../../worktree/survey.ts";
import type { Context } from "../operation.ts";
import { build, containerOf } from "./build.ts";
import { Job } from "./job.ts";

/**
 * Makes a worktree that has gone again, at the same path, since harnesses file a conversation under its folder.
 * It is on its branch if that is left, else on `from`, else on the base as it is now. Returns whether it had to.
 */
export async function restoreWorktree(job: Job, from?: string): Promise<boolean> {
  const { context, repo, session } = job;
  const { worktree } = session;
  const overview = await Overview.read(repo);
  const survey = new Survey(overview, worktree);
  if (survey.checkout && !survey.unfilled) {
    const cwd = join(survey.path, relative(worktree.path, session.cwd));
    await mkdir(cwd, { recursive: true });
    if (cwd !== session.cwd)
      context.store.sessions.update(job.id, { cwd, worktree: { ...worktree, path: survey.path } });
    return false;
  }
  if (survey.foreign) {
    throw new PanewardError(
      "refused",
      `${survey.path} is no longer the worktree of ${job.name}.`,
      "Move it away, then try again.",
    );
  }
  if (isLive(session) && session.pane) {
    throw new PanewardError(
      "refused",
      `The folder that ${job.name} runs in has been deleted.`,
      `Stop it first: acc stop -s ${job.ref}`,
    );
  }
  const [head] = survey.tips;
  const own = overview.local(worktree.branch);
  if (head && own && head !== own) await keepCommit(repo, worktree.branch, head);
  if (survey.record)
    await repo.run(["worktree", "remove", ...(survey.unfilled ? ["--force"] : []), survey.record.path]);

  // After a pull request has merged, only the remote's copy of the base has the work.
  const holds = await Promise.all(survey.bases.map((tip) => repo.isAncestor(worktree.start, tip)));
  const base = survey.bases[Math.max(0, holds.indexOf(true))] ?? worktree.start;
  const work = from ?? head;
  const fresh = work ? {} : { start: base, landed: undefined, conflict: undefined };
  await containerOf(context, repo);
  await build(
    context,
    repo,
    job.id,
    {
      ...worktree,
      ...fresh,
      state: "active",
      removedAt: undefined,
      followed: context.store.journal.head(),
      askedAbout: undefined,
      shown: undefined,
    },
    { from: work ?? base, base, cwd: session.cwd },
  );
  return true;
}

export async function restoreForResume(session: Session, context: Context): Promise<void> {
  const job = new Job(context, session);
  await job.exclusively(async () => {
    const { state, removedAt, base, branch } = job.worktree;
    if (!(await restoreWorktree(job))) return;
    const text =
      removedAt === undefined
        ? `The worktree of ${job.name} had been deleted. It was made again, with whatever was committed on ${branch}.`
        : `${job.name} has a fresh worktree from ${base ?? "its first commit"}${state === "dismissed" ? ", without the work that was discarded" : ""}.`;
    context.progress(text);
    job.report({ blocks: [{ kind: "line", text, tone: "muted" }], data: { kind: "restored" } });
  });
}
