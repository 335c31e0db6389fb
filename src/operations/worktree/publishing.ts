import * as z from "zod/mini";
import { type Block, line } from "../../core/document.ts";
import { PanewardError } from "../../core/errors.ts";
import { isSecretFile, maskText } from "../../core/secrets.ts";
import { counted } from "../../core/text.ts";
import { type Changes, carriesDroppedCommits } from "../../worktree/changes.ts";
import { filesAdded, refuseCopiedFiles } from "../../worktree/commit.ts";
import {
  createPullRequest,
  editPullRequest,
  findPullRequest,
  pushBranch,
  remotesFor,
} from "../../worktree/pull-request.ts";
import { fetchBranch } from "../../worktree/remotes.ts";
import { named } from "../../worktree/wording.ts";
import { type Decided, decide, seal, subjectOf, targetOf } from "./decision.ts";
import type { Job } from "./job.ts";
import { changesSchema, statText, summaryOf, totalsOf } from "./summary.ts";
import { SETTLED } from "./tidy.ts";

export const publishedSchema = z.object({
  session: z.string(),
  branch: z.string(),
  base: z.string(),
  number: z.number(),
  url: z.string(),
  outcome: z.enum(["opened", "synced", "unchanged"]),
  changes: changesSchema,
  summary: z.optional(z.string()),
});
type Published = z.output<typeof publishedSchema>;

export interface PublishRequest {
  changes?: string;
  title?: string;
  body?: string;
  draft?: boolean;
  base?: string;
  summary?: string;
  includeUnpushed?: boolean;
}

/** Opens a pull request for a session's work, or brings the open one up to date. */
export function publishWork(job: Job, request: PublishRequest): Promise<Published> {
  return decide(job, "pr", request.changes, (decided) => publish(job, decided, request));
}

async function publish(job: Job, decided: Decided, request: PublishRequest): Promise<Published> {
  const { context, repo } = job;
  const { survey, changes } = decided;
  const { branch, pr: known } = survey.worktree;
  const { summary, draft = false } = request;
  const base = await targetOf(job, request.base);
  const remotes = await remotesFor(repo, base);
  if (changes.files.length === 0 || !(await survey.hasWork())) {
    throw new PanewardError("refused", `${job.name} has no changes that ${base} lacks.`);
  }
  // Asking first also finds out about gh and its login before anything is pushed.
  const open = await findPullRequest(repo, branch);
  const upstream = await fetchBase(job, remotes.base, base);
  const mayInclude = request.includeUnpushed && context.caller.role === "person";
  if (!mayInclude) await refuseUnpushed(job, decided, base, [upstream, ...(known ? [known.pushed] : [])]);
  if (context.caller.role !== "person") await refuseSecretFiles(decided);

  const tip = await seal(job, decided, request.title?.trim() || subjectOf(job, { ...changes, commits: [] }, summary));
  await refuseCopiedFiles(survey, tip, [upstream]);
  context.signal?.throwIfAborted();
  context.progress(`Pushing ${branch} to ${remotes.push}`);
  await pushBranch(repo, remotes.push, branch, tip, known?.pushed);

  const [title, body] = [request.title?.trim() || undefined, request.body].map((text) => text && maskText(text));
  if (open) await editPullRequest(repo, open, { title, body });
  const { number, url } =
    open ??
    (await createPullRequest(
      repo,
      { remote: remotes.push, branch, base, draft },
      {
        title: title || maskText(subjectOf(job, changes, summary)),
        body: body ?? maskText(bodyOf(changes, summary)),
      },
    ));
  const told = open && known?.number === number ? known.told : [];
  const outcome = !open ? "opened" : known?.pushed === tip && !title && body === undefined ? "unchanged" : "synced";
  const published: Published = {
    session: job.name,
    branch,
    base,
    number,
    url,
    outcome,
    changes: summaryOf(changes),
    summary,
  };
  context.store.transaction(() => {
    job.update({
      ...SETTLED,
      alias: job.worktree.alias,
      base,
      state: "pr open",
      pr: { number, url, state: "open", head: tip, pushed: tip, told, checkedAt: Date.now() },
    });
    const report = { blocks: publishedBlocks(published), wantsSummary: !summary, data: { kind: "pr", outcome, url } };
    if (outcome !== "unchanged") job.report(report, { answered: true });
  });
  return published;
}

async function fetchBase({ repo }: Job, remote: string, base: string): Promise<string> {
  const { ok, complaint } = await fetchBranch(repo, remote, base);
  if (ok) return `refs/remotes/${remote}/${base}`;
  if (!complaint.includes("couldn't find remote ref")) {
    throw new PanewardError("failed", `${remote} could not be reached:\n${complaint}`);
  }
  throw new PanewardError("refused", `${remote} has no branch ${base}.`, `Push it first: git push ${remote} ${base}`);
}

/** The branch builds on the user's own commits, and pushing it would publish any that they have kept to themselves. */
async function refuseUnpushed(
  job: Job,
  { survey, changes }: Decided,
  base: string,
  published: string[],
): Promise<void> {
  const dropped = await carriesDroppedCommits(survey, changes);
  const yours = [changes.fork, ...(dropped ? [survey.worktree.start] : [])];
  const count = Number(await job.repo.run(["rev-list", "--count", ...yours, "--not", ...published, "--remotes", "--"]));
  if (count === 0) return;
  const remedy = dropped ? `Have the agent rebase its work onto ${base} as it is now` : `Push ${base} first`;
  throw new PanewardError(
    "refused",
    `The pull request would also publish ${counted(count, "commit")} of your ${base} that you have not pushed.`,
    `${remedy}, or run: acc pr -s ${job.ref} --include-unpushed`,
  );
}

/** A push cannot be taken back, so only a person publishes a new file such as `.env.bak`. */
async function refuseSecretFiles({ survey: { repo, worktree }, changes }: Decided): Promise<void> {
  const known = [changes.fork, ...(worktree.pr ? [worktree.pr.pushed] : [])];
  const uncommitted = await repo.pathsBetween(changes.head, changes.tree, "--diff-filter=A");
  const secret = [...new Set([...(await filesAdded(repo, changes.head, known)), ...uncommitted])].filter(isSecretFile);
  if (secret.length === 0) return;
  throw new PanewardError(
    "refused",
    `The pull request would publish ${named(secret)}, which may hold secrets.`,
    "Nothing was pushed. Only a person can go ahead with it.",
  );
}

/** Only what git knows: the agent's words and the task may hold things that are not for the remote's readers. */
function bodyOf(changes: Changes, summary: string | undefined): string {
  const stat = statText(summaryOf({ ...changes, uncommitted: [], leftOut: [] }), 100);
  return [summary?.trim(), stat.replace(/^/gm, "    ")].filter(Boolean).join("\n\n");
}

export function publishedBlocks({ session, base, number, url, outcome, changes, summary }: Published): Block[] {
  const texts = {
    opened: `Opened pull request #${number} for ${session} into ${base}: ${totalsOf(changes)}`,
    synced: `Updated pull request #${number} for ${session}: ${totalsOf(changes)}`,
    unchanged: `Pull request #${number} for ${session} is up to date.`,
  };
  return [
    line(texts[outcome], "good"),
    ...(summary ? [line(summary)] : []),
    { kind: "actions", actions: [{ label: "View PR", url }] },
  ];
}
