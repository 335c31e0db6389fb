import { type Git, NETWORK_TIMEOUT_MS, type Outcome } from "./git.ts";

/** The remote that a branch comes from: the one it tracks, else `origin`, else the first. */
export async function remoteOf(git: Git, branch: string): Promise<string | undefined> {
  const [remotes, tracked] = await Promise.all([git.list(["remote"]), git.ask(["config", `branch.${branch}.remote`])]);
  return [tracked, "origin"].find((name): name is string => name !== null && remotes.includes(name)) ?? remotes[0];
}

/** Brings one remote-tracking branch up to date, and nothing else. */
export function fetchBranch(git: Git, remote: string, branch: string): Promise<Outcome> {
  const refspec = `+refs/heads/${branch}:refs/remotes/${remote}/${branch}`;
  return git.attempt(
    ["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--", remote, refspec],
    { timeout: NETWORK_TIMEOUT_MS },
  );
}
