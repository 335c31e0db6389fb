import { line } from "../../core/document.ts";
import { reportError } from "../../core/errors.ts";
import { isLive, type Session } from "../../core/session.ts";
import { workingFolders } from "../../system/processes.ts";
import { keepCommit } from "../../worktree/kept.ts";
import { isInside } from "../../worktree/paths.ts";
import { closeContainer } from "../../worktree/provision.ts";
import { type Kept, reasonToLeave, removeWorktree, workHeld } from "../../worktree/removal.ts";
import type { Survey } from "../../worktree/survey.ts";
import { inTurn, isBusy, type Job } from "./job.ts";
import { keptBlocks } from "./summary.ts";

/** Why a worktree is not safe to remove, or null. */
export async function reasonToKeep(job: Job, survey: Survey): Promise<string | null> {
  const { session } = job;
  const user = isLive(session) || session.prompt ? session : otherUser(job, survey.path);
  if (user) return `it is in use by ${user.name}, which is ${user.state}`;
  const reason = reasonToLeave(survey) ?? (await workHeld(survey));
  if (reason) return reason;
  return workingFolders().some((folder) => isInside(folder, survey.path)) ? "a shell or program is open in it" : null;
}

/** A session forked or launched in the worktree needs the folder until it has ended. */
export function otherUser(job: Job, path: string): Session | undefined {
  const { sessions } = job.context.store;
  return [...sessions.live(), ...sessions.inStates(["suspended"])].find(
    ({ id, cwd }) => id !== job.id && isInside(cwd, path),
  );
}

/** Removes a worktree and records that. A failure is recorded too, and thrown. */
export async function remove(job: Job, survey: Survey, { discard }: { discard: boolean }): Promise<Kept> {
  const { worktree } = survey;
  const state = (await survey.hasWork()) ? "dismissed" : await survey.outcome();
  try {
    job.context.progress(`Removing the worktree of ${job.name}`);
    const kept = await removeWorktree(survey, { discard });
    await inTurn(job.context, job.repo, "register", () => closeContainer(worktree.path));
    job.update({ ...SETTLED, state, removedAt: Date.now(), recoveryRef: kept.ref ?? worktree.recoveryRef });
    return kept;
  } catch (error) {
    if (reportError(error).code !== "refused") job.update({ state: "cleanup failed" });
    throw error;
  }
}

/** Nothing is waiting on anybody. */
export const SETTLED = {
  shown: undefined,
  alias: undefined,
  askedAt: undefined,
  askedAbout: undefined,
  dirtyFile: undefined,
  escalated: undefined,
  postponed: undefined,
  conflict: undefined,
  failure: undefined,
};

/** Removes the worktree if that is safe, else brings its state up to date. The chat hears of a failure. */
export async function tidy(job: Job): Promise<Kept | null> {
  const survey = await job.survey();
  if (await reasonToKeep(job, survey)) {
    job.update({ state: await survey.state(isBusy(job.session)) });
    return null;
  }
  return remove(job, survey, { discard: false }).catch((error) => {
    const text = `The worktree of ${job.name} could not be removed. ${reportError(error).message}`;
    job.report({ blocks: [line(text, "attention")], data: { kind: "cleanup failed" } });
    return null;
  });
}

export function reportKept(job: Job, kept: Kept | null): void {
  if (!kept?.folder) return;
  job.report({ blocks: keptBlocks(kept), data: { kind: "kept", folder: kept.folder } }, { answered: true });
}

/**
 * After the work up to `tip` has landed as `landed`: the branch moves there, so that a follow-up builds on
 * the base and brings only its own changes. The worktree goes if its session has no pane.
 */
export async function afterLanding(job: Job, tip: string, landed: string): Promise<Kept | null> {
  job.update({ ...SETTLED, state: "merged", landed: true, start: tip });
  const survey = await job.survey();
  const { checkout, record, worktree } = survey;
  const atRest = record?.head === tip && record.branch === worktree.branch && !job.occupants().some(isBusy);
  if (checkout && atRest && job.occupants().length > 0 && tip !== landed) {
    if (!(await checkout.isAncestor(tip, landed))) await keepCommit(checkout, worktree.branch, tip);
    const { ok } = await checkout.attempt(
      ["checkout", "--quiet", "--no-overwrite-ignore", "-B", worktree.branch, landed],
      {
        config: ["core.hooksPath=/dev/null"],
      },
    );
    if (ok) job.update({ start: landed });
  }
  const kept = await tidy(job);
  if (kept) job.update({ start: landed });
  return kept;
}
