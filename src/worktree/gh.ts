import { PanewardError } from "../core/errors.ts";
import { type Git, type GitOptions, NETWORK_TIMEOUT_MS, runProgram } from "./git.ts";

const NOT_LOGGED_IN = 4;

/** Runs gh in a repository's folder, and returns its output. */
export async function gh(repo: Git, args: string[], { input }: Pick<GitOptions, "input"> = {}): Promise<string> {
  const { ok, missing, exitCode, stdout, complaint } = await runProgram("gh", args, {
    cwd: repo.folder,
    env: { ...repo.env, GH_PROMPT_DISABLED: "1", GH_NO_UPDATE_NOTIFIER: "1", GH_FORCE_TTY: "", CLICOLOR_FORCE: "" },
    input,
    timeout: NETWORK_TIMEOUT_MS,
  });
  if (ok) return stdout;
  if (missing) {
    throw new PanewardError("refused", "Pull requests need gh, which is not installed.", "See https://cli.github.com");
  }
  if (complaint.includes("none of the git remotes")) {
    throw new PanewardError(
      "refused",
      "No remote of this repository is on a GitHub host that gh knows.",
      "For GitHub Enterprise, run: gh auth login --hostname HOST",
    );
  }
  if (exitCode === NOT_LOGGED_IN || /HTTP 401|gh auth login/.test(complaint)) {
    throw new PanewardError("refused", "gh is not logged in to GitHub.", "Run: gh auth login");
  }
  throw new PanewardError("failed", `gh ${args.slice(0, 2).join(" ")} failed:\n${complaint}`);
}

export async function ghJson<Value>(repo: Git, args: string[]): Promise<Value> {
  return JSON.parse(await gh(repo, args));
}

/** A REST path under the repository of a pull request's URL, as arguments for gh. */
export function apiOf(pullRequestUrl: string, path: string): string[] {
  const { host, pathname } = new URL(pullRequestUrl);
  return ["api", "--hostname", host, `repos/${pathname.split("/").slice(1, 3).join("/")}/${path}`];
}

/** Every item of a REST list, however many pages it has. */
export async function ghPages<Item>(repo: Git, api: string[]): Promise<Item[]> {
  const rows = await gh(repo, [...api, "--paginate", "--jq", ".[] | @json"]);
  return rows
    .split("\n")
    .filter(Boolean)
    .map((row) => JSON.parse(row));
}
