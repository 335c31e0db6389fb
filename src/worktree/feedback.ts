import stripAnsi from "strip-ansi";
import type { PullRequest } from "../core/worktree.ts";
import { apiOf, gh, ghJson, ghPages } from "./gh.ts";
import type { Git } from "./git.ts";

const LOG_LINES = 80;
const LOG_CHARS = 6000;
const MAX_CHECKS = 5;
const FAILED = new Set(["FAILURE", "ERROR", "TIMED_OUT", "STARTUP_FAILURE"]);

export interface FailingCheck {
  name: string;
  url: string;
}

export interface Review {
  id: number;
  author: string;
  body: string;
}

/** How a pull request stands on GitHub. */
export interface Standing {
  state: PullRequest["state"];
  head: string;
  failing: FailingCheck[];
  /** Each reviewer's latest verdict, where it asks for changes. */
  objections: Review[];
}

/** A check run has the first three fields, and a commit status the rest. */
interface RollupEntry {
  name?: string;
  conclusion?: string;
  detailsUrl?: string;
  context?: string;
  state?: string;
  targetUrl?: string;
  workflowName?: string;
  startedAt?: string;
}

interface View {
  state: string;
  headRefOid: string;
  statusCheckRollup: RollupEntry[] | null;
  reviews: { state: string }[] | null;
}

export async function readStanding(repo: Git, pr: Pick<PullRequest, "url" | "number">): Promise<Standing> {
  const view = await ghJson<View>(repo, ["pr", "view", pr.url, "--json", "state,headRefOid,statusCheckRollup,reviews"]);
  const objected = view.state === "OPEN" && view.reviews?.some(({ state }) => state === "CHANGES_REQUESTED");
  // A check that ran twice on one commit is listed twice, and its later run counts.
  const runs = (view.statusCheckRollup ?? []).toSorted((a, b) => (a.startedAt ?? "").localeCompare(b.startedAt ?? ""));
  const latest = new Map(runs.map((run) => [`${run.workflowName}/${run.name ?? run.context}`, run]));
  return {
    state: view.state.toLowerCase() as Standing["state"],
    head: view.headRefOid,
    failing: [...latest.values()]
      .filter((run) => FAILED.has(run.conclusion ?? run.state ?? ""))
      .map((run) => ({ name: run.name ?? run.context ?? "a check", url: run.detailsUrl ?? run.targetUrl ?? "" })),
    objections: objected ? await readObjections(repo, pr) : [],
  };
}

async function readObjections(repo: Git, pr: Pick<PullRequest, "url" | "number">): Promise<Review[]> {
  type Row = { id: number; state: string; body: string; user: { login: string } | null };
  const rows = await ghPages<Row>(repo, apiOf(pr.url, `pulls/${pr.number}/reviews?per_page=100`));
  const verdicts = rows.filter(({ state }) => state !== "COMMENTED" && state !== "PENDING");
  return [...new Map(verdicts.map((row) => [row.user?.login ?? "ghost", row]))]
    .filter(([, { state }]) => state === "CHANGES_REQUESTED")
    .map(([author, { id, body }]) => ({ id, author, body }));
}

/** What an agent needs to fix a pull request: each failing step with the end of its log, and each comment with its place. */
export async function describeProblems(
  repo: Git,
  pr: PullRequest,
  { failing, objections }: Standing,
): Promise<string[]> {
  return Promise.all([
    ...failing.map((check, index) => describeCheck(repo, pr, check, index < MAX_CHECKS)),
    ...objections.map((review) => describeReview(repo, pr, review)),
  ]);
}

async function describeCheck(
  repo: Git,
  pr: PullRequest,
  { name, url }: FailingCheck,
  withLog: boolean,
): Promise<string> {
  const heading = `The check "${name}" failed${url && ` (${url})`}`;
  const job = url.match(/\/actions\/runs\/\d+\/jobs?\/(\d+)/)?.[1];
  if (!job || !withLog) return `${heading}.`;
  try {
    const [{ steps = [] }, log] = await Promise.all([
      ghJson<{ steps?: { name: string; conclusion: string }[] }>(repo, apiOf(pr.url, `actions/jobs/${job}`)),
      gh(repo, apiOf(pr.url, `actions/jobs/${job}/logs`)),
    ]);
    const step = steps.find(({ conclusion }) => conclusion === "failure")?.name;
    return `${heading}${step ? ` at the step "${step}"` : ""}. Its log ends:\n${quoted(failingPart(log))}`;
  } catch {
    // Logs expire, and some tokens may not read them.
    return `${heading}. Its log could not be fetched.`;
  }
}

/** The last lines of the first step that reported an error. A job's log goes on with its clean-up after that. */
function failingPart(log: string): string {
  const lines = stripAnsi(log)
    .split(/\r?\n/)
    .map((line) => line.replace(/^\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z ?/, ""));
  const startsStep = (line: string): boolean => line.startsWith("##[group]Run ") || line === "Post job cleanup.";
  const error = lines.findIndex((line) => line.startsWith("##[error]"));
  const start = lines.findLastIndex((line, index) => index <= error && startsStep(line));
  const end = lines.findIndex((line, index) => error >= 0 && index > error && startsStep(line));
  return lines
    .slice(Math.max(0, start), end === -1 ? undefined : end)
    .filter((line) => line !== "##[endgroup]")
    .map((line) => line.replace(/^##\[group\]/, "").replace(/^##\[(\w+)\]/, "$1: "))
    .slice(-LOG_LINES)
    .join("\n")
    .slice(-LOG_CHARS)
    .trim();
}

async function describeReview(repo: Git, pr: PullRequest, { id, author, body }: Review): Promise<string> {
  type Row = {
    pull_request_review_id: number;
    path: string;
    line: number | null;
    original_line?: number;
    body: string;
  };
  const rows = await ghPages<Row>(repo, apiOf(pr.url, `pulls/${pr.number}/comments?per_page=100`));
  const comments = rows
    .filter((row) => row.pull_request_review_id === id)
    .map((row) => `On ${[row.path, row.line ?? row.original_line].filter(Boolean).join(":")}:\n${quoted(row.body)}`);
  return [`${author} asked for changes.`, ...(body ? [quoted(body)] : []), ...comments].join("\n");
}

function quoted(text: string): string {
  return text.trim().replace(/\r\n?/g, "\n").replace(/^/gm, "> ");
}
