import { existsSync } from "node:fs";
import * as z from "zod/mini";
import { type Block, line } from "../../core/document.ts";
import { PanewardError } from "../../core/errors.ts";
import { optional } from "../../core/schema.ts";
import { shellWord } from "../../core/text.ts";
import { readChanges } from "../../worktree/changes.ts";
import { uncommitKept } from "../../worktree/recovery.ts";
import { reasonToLeave, workHeld } from "../../worktree/removal.ts";
import { defineOperation } from "../operation.ts";
import { sessionField } from "../resolve.ts";
import { exitSession } from "../sessions/exiting.ts";
import { changesField, leaveToPerson, requireSeen } from "./decision.ts";
import { findJob } from "./find.ts";
import { isBusy, type Job } from "./job.ts";
import { restoreWorktree } from "./restore.ts";
import { keptBlocks, keptSchema } from "./summary.ts";
import { otherUser, remove } from "./tidy.ts";

const output = z.object({
  session: z.string(),
  id: z.string(),
  ref: z.string(),
  path: z.string(),
  branch: z.string(),
  /** Null after an undo. */
  kept: z.nullable(keptSchema),
  /** The git command that brings the branch back. */
  recovery: z.optional(z.string()),
  stopped: z.boolean(),
  openPullRequest: z.optional(z.string()),
});
type Output = z.output<typeof output>;

export default defineOperation({
  input: z.strictObject({
    session: sessionField,
    changes: changesField,
    undo: optional("Bring a discarded worktree back.", z.boolean()),
  }),
  output,
  examples: ["discard -s fix-auth", "discard -s fix-auth --undo"],
  async run({ session, changes, undo }, context) {
    const job = await findJob(context, session);
    const done = await job.exclusively(() => (undo ? bringBack(job) : discard(job, changes)));
    const result = {
      session: job.name,
      id: job.id,
      ref: job.ref,
      path: job.worktree.path,
      branch: job.worktree.branch,
      ...done,
    };
    const data = { kind: undo ? "restored" : "discarded", ref: done.kept?.ref };
    job.report({ blocks: present(result), data }, { answered: true });
    return result;
  },
  present,
});

type Done = Pick<Output, "kept" | "recovery" | "stopped" | "openPullRequest">;

async function discard(job: Job, pinned: string | undefined): Promise<Done> {
  const { context, repo } = job;
  const before = await job.survey();
  const user = otherUser(job, before.path);
  const reason = user ? `${user.name} works in it too, and must be stopped first` : reasonToLeave(before);
  if (reason) throw new PanewardError("refused", `The worktree stays, because ${reason}.`);
  const stopped = job.session.state !== "ended" || job.session.crashed;
  if (before.tips.length > 0) {
    const decided = { survey: before, changes: await readChanges(before) };
    if (context.caller.role !== "person" && (isBusy(job.session) || (await workHeld(before)))) {
      await leaveToPerson(job, decided, "discard these changes");
    }
    await requireSeen(job, decided, pinned);
  }
  // The agent must have written its last byte before the work is put away.
  if (stopped) await exitSession(context, job.session, "ended");
  const kept = await remove(job, await job.survey(), { discard: true });
  const { branch, pr } = job.worktree;
  return {
    kept,
    recovery: kept.ref && `git -C ${shellWord(repo.folder)} branch ${branch} ${kept.ref}`,
    stopped,
    openPullRequest: pr?.state === "open" ? pr.url : undefined,
  };
}

async function bringBack(job: Job): Promise<Done> {
  const { recoveryRef, removedAt, path, branch } = job.worktree;
  const commit = recoveryRef && (await job.repo.commitOf(recoveryRef));
  if (!commit) throw new PanewardError("not_found", `Nothing that was discarded of ${job.name} is kept.`);
  if (removedAt === undefined && existsSync(path)) {
    throw new PanewardError(
      "refused",
      `${job.name} has a worktree again.`,
      `To add what was discarded: git -C ${shellWord(path)} merge ${recoveryRef}`,
    );
  }
  await restoreWorktree(job, commit);
  await uncommitKept(job.repo.at(path), branch);
  job.update({ state: await (await job.survey()).state(false) });
  return { kept: null, stopped: false };
}

function present({ session, id, ref, path, kept, recovery, stopped, openPullRequest }: Output): Block[] {
  if (!kept) return [line(`The worktree of ${session} is back in ${path}`, "good")];
  const undo = {
    label: "Undo",
    operation: "discard",
    input: { session: id, undo: true },
    typed: `discard -s ${ref} --undo`,
  };
  const wayBack: Block[] = [
    line(`Its work is kept under ${kept.ref}. To get the branch back with git:`),
    { kind: "code", text: recovery ?? "" },
    { kind: "actions", actions: [undo] },
  ];
  return [
    line(`Discarded the worktree of ${session}${stopped ? ", and stopped the session" : ""}.`, "good"),
    ...keptBlocks(kept),
    ...(openPullRequest ? [line(`Its pull request is still open: ${openPullRequest}`, "attention")] : []),
    ...(recovery ? wayBack : []),
  ];
}
