import * as z from "zod/mini";
import { type Block, line } from "../../core/document.ts";
import { PanewardError, reportError } from "../../core/errors.ts";
import { advanceBranch } from "../../worktree/advance.ts";
import { refuseCopiedFiles } from "../../worktree/commit.ts";
import { computeMerge, exposeConflicts, type MergeMethod } from "../../worktree/merge.ts";
import { Overview } from "../../worktree/overview.ts";
import { named, short } from "../../worktree/wording.ts";
import { requireChecksPass } from "./checked.ts";
import { type Decided, decide, seal, subjectOf, targetOf } from "./decision.ts";
import { handBack } from "./hand-back.ts";
import { inTurn, type Job } from "./job.ts";
import { restoreWorktree } from "./restore.ts";
import { changesSchema, keptBlocks, keptSchema, summaryOf, totalsOf } from "./summary.ts";
import { afterLanding, reportKept } from "./tidy.ts";

/** How often a strategy hands conflicts to the agent before it asks a person. */
const MAX_CONFLICT_ROUNDS = 3;
/** How often a merge starts over because somebody else moved the base. */
const MAX_TRIES = 5;

export const mergedSchema = z.object({
  session: z.string(),
  branch: z.string(),
  base: z.string(),
  method: z.enum(["merge", "squash"]),
  commit: z.string(),
  /** False if the base had all of it already. */
  moved: z.boolean(),
  changes: changesSchema,
  summary: z.optional(z.string()),
  /** Null while the worktree stays. */
  removed: z.nullable(keptSchema),
});
type Merged = z.output<typeof mergedSchema>;

export interface MergeRequest {
  changes?: string;
  method?: MergeMethod;
  base?: string;
  message?: string;
  summary?: string;
}

/** Merges a session's work into its base. Conflicts go to its agent, and the merge is refused for now. */
export async function mergeWork(job: Job, request: MergeRequest): Promise<Merged> {
  const outcome = await decide(job, "merge", request.changes, (decided) => land(job, decided, request));
  if (!("conflicts" in outcome)) return outcome;

  const { base, conflicts } = outcome;
  const clash = `${job.name} conflicts with ${base} in ${named(conflicts)}, so nothing was merged.`;
  try {
    await handBack(job, conflictBrief(base, conflicts));
  } catch (error) {
    const text = `${clash} Its agent could not be told: ${reportError(error).message}`;
    job.update({ state: "needs decision", failure: conflictBrief(base, conflicts) });
    job.report({ blocks: [line(text, "bad")], data: { kind: "conflict", files: conflicts } }, { answered: true });
    throw new PanewardError(
      "refused",
      text,
      `Resolve them in ${job.worktree.path}, or try again: acc fix -s ${job.ref}`,
    );
  }
  const text = `${clash} Its agent is resolving that in its worktree.`;
  job.report({ blocks: [line(text, "attention")], data: { kind: "conflict", files: conflicts } }, { answered: true });
  throw new PanewardError("refused", text, `When it has finished (acc wait -s ${job.ref}), merge again.`);
}

async function land(
  job: Job,
  decided: Decided,
  request: MergeRequest,
): Promise<Merged | { base: string; conflicts: string[] }> {
  const { context, repo } = job;
  const { survey, changes } = decided;
  const base = await targetOf(job, request.base);
  if (changes.files.length === 0 && !survey.worktree.landed && (await survey.landing()) !== "merged") {
    throw new PanewardError("refused", `${job.name} has no changes to merge.`);
  }
  const { method = context.settings.mergeMethod, summary } = request;
  const subject = request.message?.trim() || subjectOf(job, changes, summary);
  const tip = await seal(job, decided, request.message?.trim() || subjectOf(job, { ...changes, commits: [] }, summary));
  const squashed = changes.commits.length > 1 && !request.message ? changes.commits.toReversed() : [];
  const message =
    method === "squash"
      ? `${subject}\n\n${squashed.map((commit) => `* ${commit.subject}`).join("\n")}`
      : request.message?.trim() || `Merge branch '${survey.worktree.branch}' into ${base}\n\n${subject}`;
  // Work that was released and then edited on the base would only conflict with itself.
  const released = tip === changes.head && base === survey.worktree.base && (await survey.landing()) === "released";

  const result = await inTurn(context, repo, "merge", async () => {
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const overview = await Overview.read(repo);
      const [onto] = overview.tips(base);
      if (!onto) throw new PanewardError("not_found", `The branch ${base} is gone.`, "Name another with --base");
      const merge = released ? { commit: onto } : await computeMerge(repo, { base: onto, tip, method, message });
      if ("conflicts" in merge || merge.commit === onto) return { ...merge, onto };
      const move = { branch: base, from: overview.local(base), to: merge.commit };
      await refuseCopiedFiles(survey, merge.commit, [onto]);
      await requireChecksPass(job, move, onto);
      context.signal?.throwIfAborted();
      if (await advanceBranch(repo, move)) return { ...merge, onto };
    }
    throw new PanewardError("refused", `${base} keeps moving, so nothing was merged.`, "Try again when it is quiet.");
  });
  job.update({ base });
  if ("conflicts" in result) {
    await startResolving(job, result.onto, result.conflicts);
    return { base, conflicts: result.conflicts };
  }

  const { commit, onto } = result;
  const merged: Merged = {
    ...{ session: job.name, branch: survey.worktree.branch, base, method, commit, moved: commit !== onto },
    changes: summaryOf(changes),
    summary,
    removed: null,
  };
  const data = { kind: "merged", commit, base };
  job.update({ state: "merged" });
  if (merged.moved) job.report({ blocks: mergedBlocks(merged), wantsSummary: !summary, data }, { answered: true });
  // Deleting a large checkout takes longer than the merge, so the news goes first.
  const removed = await afterLanding(job, tip, commit);
  reportKept(job, removed);
  return { ...merged, removed };
}

async function startResolving(job: Job, base: string, files: string[]): Promise<void> {
  const round = (job.worktree.conflict?.round ?? 0) + 1;
  if (round > MAX_CONFLICT_ROUNDS && job.context.caller.role !== "person") {
    throw new PanewardError("refused", `After ${MAX_CONFLICT_ROUNDS} tries it still conflicts in ${named(files)}.`);
  }
  await restoreWorktree(job);
  const { path, branch } = job.worktree;
  const marked = await exposeConflicts(job.repo.at(path), branch, base);
  const conflict = { files, round, unmarked: files.some((file) => !marked.includes(file)) };
  job.update({ state: "conflict resolving", conflict, askedAt: undefined, askedAbout: undefined });
}

function conflictBrief(base: string, files: string[]): string {
  return [
    `Your work conflicts with newer commits on ${base}. A merge of ${base} into your worktree has been started, and these files (from the top of the worktree) are in conflict:`,
    ...files.slice(0, 200).map((file) => `- ${file}`),
    "Edit each so that it keeps the intent of both sides, and remove every conflict marker. Where one side deleted a file, keep or delete it as is right. Check that the result works. Do not abort the merge. You need not commit.",
  ].join("\n");
}

export function mergedBlocks({ session, base, method, commit, moved, changes, summary, removed }: Merged): Block[] {
  const verb = method === "squash" ? "Squashed" : "Merged";
  return [
    moved
      ? line(`${verb} ${session} into ${base} (${short(commit)}): ${totalsOf(changes)}`, "good")
      : line(`${base} already has the changes of ${session}.`, "good"),
    ...(summary ? [line(summary)] : []),
    ...(changes.leftOut.length > 0 ? [line(`Left out: ${named(changes.leftOut)}`, "attention")] : []),
    ...keptBlocks(removed),
  ];
}
