import { type Block, line } from "../../core/document.ts";
import { reportError } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import type { PullRequest } from "../../core/worktree.ts";
import { readChanges } from "../../worktree/changes.ts";
import { readStanding, type Standing } from "../../worktree/feedback.ts";
import { NETWORK_TIMEOUT_MS } from "../../worktree/git.ts";
import { fetchBranch, remoteOf } from "../../worktree/remotes.ts";
import { named } from "../../worktree/wording.ts";
import type { Job } from "./job.ts";
import { actionOn, offer } from "./offer.ts";
import { keptBlocks } from "./summary.ts";
import { afterLanding } from "./tidy.ts";

/** Asks GitHub about a session's open pull request, and tells the chat what is new. */
export async function watchPullRequest(job: Job, known: PullRequest): Promise<void> {
  const pr = { ...known, checkedAt: Date.now() };
  job.update({ pr });
  const view = { label: "View PR", url: pr.url };
  const title = `Pull request #${pr.number} of ${job.name}`;
  /** Tells of those of `items` that the chat has not heard of. */
  const tell = <Item>(
    kind: string,
    items: Item[],
    keyOf: (item: Item) => string,
    blocksOf: (fresh: Item[]) => Block[],
  ): void => {
    const fresh = items.filter((item) => !pr.told.includes(`${kind} ${keyOf(item)}`));
    if (fresh.length === 0) return;
    pr.told = [...pr.told, ...fresh.map((item) => `${kind} ${keyOf(item)}`)].slice(-200);
    job.context.store.transaction(() => {
      job.update({ pr });
      job.report({ blocks: blocksOf(fresh), data: { kind, url: pr.url } });
    });
  };

  let standing: Standing;
  try {
    standing = await readStanding(job.repo, pr);
  } catch (error) {
    // A network that is down comes back by itself; a missing gh or login does not.
    const { code, message, hint = "" } = reportError(error);
    tell("unwatched", code === "refused" ? [message] : [], String, () => [
      line(`${title} cannot be followed. ${message} ${hint}`, "attention"),
    ]);
    return;
  }
  const { state, head, failing, objections } = standing;
  if (state === "merged") return afterMerge(job, { ...pr, state, head }, title);
  if (state === "closed") {
    job.update({ pr: { ...pr, state, head } });
    const survey = await job.survey();
    const intro = [line(`${title} was closed without being merged.`, "attention")];
    if (await survey.hasWork()) return offer(job, survey, await readChanges(survey), { intro });
    job.update({ state: await survey.state(false) });
    return job.report({ blocks: intro, data: { kind: "pr closed", url: pr.url } });
  }

  const fix = (label: string): Block => ({ kind: "actions", actions: [actionOn(job, label, "fix"), view] });
  tell(
    "checks failed",
    failing,
    ({ name }) => `${head} ${name}`,
    (fresh) => [
      line(`${title} has failing checks: ${named(fresh.map(({ name }) => name))}`, "bad"),
      fix("Send the log to the agent"),
    ],
  );
  tell(
    "changes requested",
    objections,
    ({ id }) => String(id),
    (fresh) => [
      line(`${title} needs changes.`, "attention"),
      ...fresh.map(({ author, body }) => line(`${author}: ${oneLine(body, 300) || "see the comments"}`)),
      fix("Send the comments to the agent"),
    ],
  );
}

async function afterMerge(job: Job, pr: PullRequest, title: string): Promise<void> {
  const { repo } = job;
  const base = job.worktree.base ?? "";
  const remote = (await remoteOf(repo, base)) ?? "origin";
  const fetched = (await fetchBranch(repo, remote, base)).ok && (await repo.commitOf(`refs/remotes/${remote}/${base}`));
  // Others may have added commits to the pull request.
  if (!(await repo.commitOf(pr.head))) {
    await repo.attempt(["fetch", "--no-write-fetch-head", "--", remote, `refs/pull/${pr.number}/head`], {
      timeout: NETWORK_TIMEOUT_MS,
    });
  }
  job.update({ pr });
  const survey = await job.survey();
  const [tip] = survey.tips;
  const more = await survey.hasWork();
  if (more || !tip) job.update({ state: await survey.state(false) });
  const kept = more || !tip ? null : await afterLanding(job, tip, fetched || tip);
  const blocks = [
    line(`${title} was merged into ${base}.`, "good"),
    ...(more ? [line(`Its worktree has more, which was never pushed: acc diff -s ${job.ref}`, "attention")] : []),
    ...keptBlocks(kept),
  ];
  job.report({ blocks, data: { kind: "pr merged", url: pr.url } });
}
