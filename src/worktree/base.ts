import { PanewardError } from "../core/errors.ts";
import type { Git } from "./git.ts";
import { BRANCH_PREFIX } from "./overview.ts";
import { fetchBranch, remoteOf } from "./remotes.ts";
import { named } from "./wording.ts";

export interface Base {
  /** The local branch that the work will land on, which need not exist yet. Null on a detached HEAD. */
  branch: string | null;
  commit: string;
  note?: string;
}

/** What is checked out in git's folder. Null before the first commit. */
export async function currentBase(git: Git): Promise<Base | null> {
  const [commit, branch] = await Promise.all([git.commitOf("HEAD"), git.currentBranch()]);
  return commit ? { branch, commit } : null;
}

/** A local branch, else a remote one as `origin/topic` or just `topic`, which is fetched first. */
export async function namedBase(git: Git, typed: string): Promise<Base & { branch: string }> {
  const name = typed.trim().replace(/^(refs\/heads|(refs\/)?remotes)\//, "");
  if ((await git.ask(["check-ref-format", `refs/heads/${name}`])) === null || /^-|^HEAD$/.test(name)) {
    throw new PanewardError("usage", `"${typed}" is not a branch's name.`, "Name a branch, like main or origin/main.");
  }
  const local = await git.commitOf(`refs/heads/${name}`);
  if (local) return { branch: name, commit: local };

  const prefix = (await git.list(["remote"])).find((remote) => name.startsWith(`${remote}/`));
  const remote = prefix ?? (await remoteOf(git, name));
  const wanted = prefix ? name.slice(prefix.length + 1) : name;
  const alias = await git.ask(["symbolic-ref", "--quiet", `refs/remotes/${remote}/${wanted}`]);
  const branch = alias?.replace(`refs/remotes/${remote}/`, "") ?? wanted;
  const fetched = remote === undefined ? undefined : await fetchBranch(git, remote, branch);
  const commit = fetched && (await git.commitOf(`refs/remotes/${remote}/${branch}`));
  if (commit) {
    const note = fetched.ok ? undefined : `Could not fetch ${remote}/${branch}, so it is used as last fetched.`;
    return { branch, commit, note };
  }

  const known = await git.list(["for-each-ref", "--sort=-committerdate", "--format=%(refname:lstrip=2)", "refs/heads"]);
  const unreachable = fetched && !fetched.complaint.includes("couldn't find remote ref");
  throw new PanewardError(
    "not_found",
    `There is no branch ${name}${unreachable ? ` here, and ${remote} could not be asked:\n${fetched.complaint}` : "."}`,
    `The local branches are: ${named(known.filter((other) => !other.startsWith(BRANCH_PREFIX))) || "none yet"}`,
  );
}
