import { PanewardError } from "../core/errors.ts";
import { cut } from "../core/text.ts";
import type { PullRequest } from "../core/worktree.ts";
import { Fixable } from "./commit.ts";
import { apiOf, gh, ghJson } from "./gh.ts";
import { type Git, NETWORK_TIMEOUT_MS } from "./git.ts";
import { remoteOf } from "./remotes.ts";

/** GitHub's own limits. */
const MAX_TITLE = 256;
const MAX_BODY = 65_536;

export interface Remotes {
  /** Where the base is. */
  base: string;
  /** Where the branch goes: a fork, if the base is on another remote. */
  push: string;
}

export type Found = Pick<PullRequest, "number" | "url">;

export async function remotesFor(repo: Git, base: string): Promise<Remotes> {
  const baseRemote = await remoteOf(repo, base);
  if (!baseRemote) {
    throw new PanewardError(
      "refused",
      "A pull request needs a remote, and this repository has none.",
      "Add one: git remote add origin URL",
    );
  }
  const preferred = await repo.ask(["config", "remote.pushDefault"]);
  return {
    base: baseRemote,
    push: preferred ?? ((await repo.list(["remote"])).includes("origin") ? "origin" : baseRemote),
  };
}

/** The open pull request for a branch, whoever opened it. */
export async function findPullRequest(repo: Git, branch: string): Promise<Found | undefined> {
  return (await ghJson<Found[]>(repo, ["pr", "list", "--head", branch, "--state", "open", "--json", "number,url"]))[0];
}

/** Pushes a commit as a branch. Rewritten history replaces `pushed`, paneward's own last push, and nobody else's. */
export async function pushBranch(
  repo: Git,
  remote: string,
  branch: string,
  tip: string,
  pushed?: string,
): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const network = { timeout: NETWORK_TIMEOUT_MS };
  const ours = pushed && (await repo.run(["ls-remote", "--", remote, ref], network)).startsWith(pushed);
  const flags = ["--quiet", "--no-follow-tags", ...(ours ? [`--force-with-lease=${ref}:${pushed}`] : [])];
  const { ok, complaint } = await repo.attempt(["push", ...flags, "--", remote, `${tip}:${ref}`], { timeout: 600_000 });
  if (ok) return;
  if (/\((fetch first|non-fast-forward|stale info)\)/.test(complaint)) {
    throw new Fixable(`${remote}/${branch} has commits that the worktree lacks. They must be pulled in first.`);
  }
  if (complaint.includes("failed to push some refs")) throw new Fixable(`The push was turned down:\n${complaint}`);
  throw new PanewardError("failed", `The branch could not be pushed to ${remote}:\n${complaint}`);
}

export interface Description {
  title: string;
  body: string;
}

export async function createPullRequest(
  repo: Git,
  { remote, branch, base, draft }: { remote: string; branch: string; base: string; draft: boolean },
  description: Description,
): Promise<Found> {
  // Among several remotes gh picks the upstream one, and must then be told whose branch this is.
  const several = (await repo.list(["remote"])).length > 1;
  const owner = several && (await repo.run(["remote", "get-url", "--push", remote])).match(/([^/:]+)\/[^/]+\/?$/)?.[1];
  const flags = [`--head=${owner ? `${owner}:` : ""}${branch}`, `--base=${base}`, ...(draft ? ["--draft"] : [])];
  const { title, body } = clipped(description);
  const printed = await gh(repo, ["pr", "create", ...flags, `--title=${title}`, "--body-file=-"], { input: body });
  const [url, number] = printed.match(/https?:\/\/\S+\/pull\/(\d+)/) ?? [];
  if (!url) throw new PanewardError("failed", `gh did not say where the pull request is:\n${printed}`);
  return { url, number: Number(number) };
}

/** Through the REST API, since `gh pr edit` in older versions asks for classic projects, which GitHub has closed. */
export async function editPullRequest(repo: Git, { url, number }: Found, change: Partial<Description>): Promise<void> {
  if (change.title === undefined && change.body === undefined) return;
  const input = JSON.stringify(clipped(change));
  await gh(repo, [...apiOf(url, `pulls/${number}`), "--method=PATCH", "--input=-"], { input });
}

function clipped({ title, body }: Partial<Description>): Partial<Description> {
  return { title: title && cut(title, MAX_TITLE), body: body && cut(body, MAX_BODY) };
}
