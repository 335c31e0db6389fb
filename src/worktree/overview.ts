import type { Git } from "./git.ts";

export interface Checkout {
  path: string;
  head: string;
  /** Null on a detached HEAD. */
  branch: string | null;
  locked: boolean;
}

export const BRANCH_PREFIX = "paneward/";

/** A repository's branches and checkouts, read once for any number of questions. */
export class Overview {
  readonly git: Git;
  readonly checkouts: Checkout[];
  readonly #local = new Map<string, string>();
  /** By branch, its tip on each remote. */
  readonly #remote = new Map<string, string[]>();

  /** `git` stands in the main folder. */
  static async read(git: Git): Promise<Overview> {
    const [refs, checkouts] = await Promise.all([
      git.list(["for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/remotes"]),
      git.run(["worktree", "list", "--porcelain", "-z"]),
    ]);
    return new Overview(git, refs, checkouts);
  }

  private constructor(git: Git, refs: string[], checkouts: string) {
    this.git = git;
    for (const row of refs) {
      const [, remote, branch = "", commit = ""] = /^refs\/(?:heads|remotes\/([^/]+))\/([^ ]+) (\w+)$/.exec(row) ?? [];
      if (remote) this.#remote.set(branch, [...(this.#remote.get(branch) ?? []), commit]);
      else if (branch) this.#local.set(branch, commit);
    }
    // For the main checkout of a submodule, or of a separate git folder, git lists that folder in its place.
    this.checkouts = checkouts
      .split("\0\0")
      .filter(Boolean)
      .map((record, index) => ({ ...parseCheckout(record), ...(index === 0 && { path: git.folder }) }));
  }

  local(branch: string): string | undefined {
    return this.#local.get(branch);
  }

  /** Wherever work on `branch` may have landed: here, then on the remotes as last fetched. */
  tips(branch: string | null): string[] {
    if (branch === null) return [];
    const local = this.local(branch);
    return [...new Set([...(local ? [local] : []), ...(this.#remote.get(branch) ?? [])])];
  }

  /** The tips of the local branches that paneward did not make. */
  usersTips(): string[] {
    return [...this.#local].filter(([branch]) => !branch.startsWith(BRANCH_PREFIX)).map(([, commit]) => commit);
  }
}

function parseCheckout(record: string): Checkout {
  const fields = record.split("\0");
  const field = (label: string): string | undefined =>
    fields.find((entry) => entry.startsWith(label))?.slice(label.length);
  return {
    path: field("worktree ") ?? "",
    head: field("HEAD ") ?? "",
    branch: field("branch refs/heads/") ?? null,
    locked: field("locked") !== undefined,
  };
}
