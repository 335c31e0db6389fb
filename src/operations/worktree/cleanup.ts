import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import { type Block, line } from "../../core/document.ts";
import { reportError } from "../../core/errors.ts";
import { defaulted } from "../../core/schema.ts";
import { counted } from "../../core/text.ts";
import { holdsWorktree, WORKTREE_STATES } from "../../core/worktree.ts";
import { readStanding } from "../../worktree/feedback.ts";
import type { Survey } from "../../worktree/survey.ts";
import { defineOperation } from "../operation.ts";
import { isBusy, type Job } from "./job.ts";
import { jobsFor, onlySessionField, sharedOverviews } from "./listing.ts";
import { keptBlocks, keptSchema } from "./summary.ts";
import { reasonToKeep, remove } from "./tidy.ts";

const MODES = ["preview_safe", "clean_safe"] as const;

const REASONS = {
  merged: "its work is merged",
  released: "its work is on the base under other commits",
  dismissed: "its folder and branch are gone already",
  "no change": "it holds no work",
};

const row = z.object({
  session: z.string(),
  id: z.string(),
  path: z.string(),
  branch: z.string(),
  state: z.enum(WORKTREE_STATES),
  action: z.enum(["would remove", "removed", "kept", "failed"]),
  reason: z.string(),
  kept: z.optional(keptSchema),
});
type Verdict = Pick<z.output<typeof row>, "action" | "reason" | "kept">;

export default defineOperation({
  input: z.strictObject({
    session: onlySessionField,
    mode: defaulted("`preview_safe` says what would go, and `clean_safe` removes it.", z.enum(MODES), "preview_safe"),
  }),
  output: z.object({ ok: z.boolean(), mode: z.enum(MODES), worktrees: z.array(row) }),
  examples: ["cleanup", "cleanup --mode clean_safe"],
  async run({ session, mode }, context) {
    const worktrees: z.output<typeof row>[] = [];
    const clean = mode === "clean_safe";
    const shared = sharedOverviews();
    for (const [job, listed] of jobsFor(context, session).map((job) => [job, job.worktree] as const)) {
      // A removal goes by git's facts at that moment, as does a worktree that another process has changed meanwhile.
      const survey = (): Promise<Survey> =>
        clean || !isDeepStrictEqual(job.worktree, listed) ? job.survey() : job.survey(shared);
      const verdict = await job
        .exclusively(() => judge(job, clean, survey))
        .catch((error): Verdict => ({ action: "failed", reason: reportError(error).message }));
      const { path, branch, state } = job.worktree;
      worktrees.push({ session: job.name, id: job.id, path, branch, state, ...verdict });
    }
    return { ok: worktrees.every(({ action }) => action !== "failed"), mode, worktrees };
  },
  present({ worktrees }) {
    if (worktrees.length === 0) return [line("There are no worktrees.")];
    const safe = worktrees.filter(({ action }) => action === "would remove");
    const only = worktrees.length === 1 ? safe[0]?.id : undefined;
    const go = {
      label: `Remove ${counted(safe.length, "worktree")}`,
      operation: "cleanup",
      input: { mode: "clean_safe", ...(only && { session: only }) },
      typed: `cleanup --mode clean_safe${only ? ` -s ${only}` : ""}`,
    };
    const rows = worktrees.map(({ session, state, action, reason }) => [session, state, action, reason]);
    const blocks: Block[] = [
      { kind: "table", head: ["Session", "State", "Action", "Reason"], rows },
      ...worktrees.flatMap(({ kept }) => keptBlocks(kept ?? null)),
    ];
    return safe.length > 0 ? [...blocks, { kind: "actions", actions: [go] }] : blocks;
  },
});

async function judge(job: Job, clean: boolean, takeSurvey: () => Promise<Survey>): Promise<Verdict> {
  const { worktree, repo } = job;
  const action = clean ? "removed" : "would remove";
  if (!holdsWorktree(worktree)) return { action: "removed", reason: "it was removed before" };
  if (!existsSync(repo.folder) && !existsSync(worktree.path) && job.occupants().length === 0) {
    if (clean) job.update({ state: worktree.landed ? "merged" : "dismissed", removedAt: Date.now() });
    return { action, reason: "its repository is gone, and only paneward's record of it is left" };
  }
  // With no watcher or tick to notice, a pull request may have been merged unseen.
  const { pr } = worktree;
  const now = pr?.state === "open" ? await readStanding(repo, pr).catch(() => null) : null;
  if (pr && now?.state === "merged") job.update({ pr: { ...pr, state: now.state, head: now.head } });
  const survey = await takeSurvey();
  if (!isBusy(job.session)) job.update({ state: await survey.state(false) });
  const reason = await reasonToKeep(job, survey);
  if (reason) return { action: "kept", reason };
  return {
    action,
    reason: REASONS[await survey.outcome()],
    kept: clean ? await remove(job, survey, { discard: false }) : undefined,
  };
}
