import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { stateWhileBusy, type Worktree, type WorktreeState } from "../core/worktree.ts";
import type { Git } from "./git.ts";
import { type Landing, landingOf } from "./landing.ts";
import type { Checkout, Overview } from "./overview.ts";
import { type Dirt, noDirt, REMEMBERING, readDirt } from "./snapshot.ts";
import { readStamp } from "./stamp.ts";
import { readUnfinished, type Unfinished } from "./unfinished.ts";
import { readUnversioned, type Unversioned } from "./unversioned.ts";

/** Git's facts about one worktree. Each is looked up when first asked for, and once. */
export class Survey {
  readonly overview: Overview;
  readonly worktree: Worktree;
  /** Git's record of it, which outlives a folder deleted by hand. */
  readonly record: Checkout | undefined;
  /** git in its folder. Null if the folder has gone or is no longer that worktree: git would then reach the repository above. */
  readonly checkout: Git | null;
  #dirt: Promise<Dirt> | undefined;
  #unversioned: Promise<Unversioned> | undefined;
  #landing: Promise<Landing | "untouched"> | undefined;

  constructor(overview: Overview, worktree: Worktree) {
    this.overview = overview;
    this.worktree = worktree;
    const { gitDir, branch } = worktree;
    // Git notes there where the folder is, also after `git worktree move`.
    const link =
      readStamp(gitDir)?.branch === branch && resolve(gitDir, readFileSync(join(gitDir, "gitdir"), "utf8").trim());
    this.record = link ? overview.checkouts.find(({ path }) => path === dirname(link)) : undefined;
    const linked = link && statSync(link, { throwIfNoEntry: false })?.isFile();
    this.checkout = linked && this.record ? overview.git.at(this.record.path) : null;
  }

  get repo(): Git {
    return this.overview.git;
  }

  get path(): string {
    return this.record?.path ?? this.worktree.path;
  }

  /** Something is in its place that is not the worktree. */
  get foreign(): boolean {
    return !this.checkout && existsSync(this.path);
  }

  /** Its checkout has not finished, or was cut off. To git, every file is then deleted, but that is nobody's work. */
  get unfilled(): boolean {
    const { gitDir } = this.worktree;
    return this.checkout !== null && !existsSync(join(gitDir, "index")) && readStamp(gitDir)?.unfilled === true;
  }

  /** Its HEAD, then its branch if that is elsewhere. */
  get tips(): string[] {
    const tips = [this.record?.head, this.overview.local(this.worktree.branch)];
    return [...new Set(tips.filter((tip): tip is string => tip !== undefined && /[^0]/.test(tip)))];
  }

  get bases(): string[] {
    return this.overview.tips(this.worktree.base);
  }

  get copied(): string[] {
    return (this.record && readStamp(this.worktree.gitDir)?.copied) ?? [];
  }

  /** The git command that has stopped halfway in it. */
  async unfinished(): Promise<Unfinished | undefined> {
    return this.checkout ? readUnfinished(this.checkout, this.worktree.gitDir) : undefined;
  }

  dirt(): Promise<Dirt> {
    this.#dirt ??=
      this.checkout && !this.unfilled ? readDirt(this.checkout, this.worktree.gitDir) : Promise.resolve(noDirt());
    return this.#dirt;
  }

  /** Where its commits stand. */
  landing(): Promise<Landing | "untouched"> {
    this.#landing ??= Promise.all(
      this.tips.filter((tip) => tip !== this.worktree.start).map((tip) => this.#landingOf(tip)),
    ).then((all) => (["unlanded", "released", "merged"] as const).find((one) => all.includes(one)) ?? "untouched");
    return this.#landing;
  }

  unversioned(): Promise<Unversioned> {
    this.#unversioned ??= this.checkout
      ? readUnversioned(this.checkout)
      : Promise.resolve({ hidden: [], submodules: [], unpushed: [] });
    return this.#unversioned;
  }

  /** Whether it has commits or files that the base lacks. */
  async hasWork(): Promise<boolean> {
    return (await this.#hasCommits()) || isDirty(await this.dirt());
  }

  /** Its place in the lifecycle. `busy` says whether its agent is in the middle of a turn. */
  async state(busy: boolean): Promise<WorktreeState> {
    const { pr, strategy, state } = this.worktree;
    if (busy) return stateWhileBusy(this.worktree);
    const withWork = pr?.state === "open" ? "pr open" : strategy === "manual" ? "active" : "needs decision";
    if (await this.#hasCommits()) return withWork;
    const outcome = state === "cleanup failed" ? state : await this.outcome();
    const without = outcome === "no change" && strategy === "manual" && this.checkout ? "active" : outcome;
    return withWork !== without && (await this.#glimpseDirt()) ? withWork : without;
  }

  async #hasCommits(): Promise<boolean> {
    return (await this.unfinished()) !== undefined || (await this.landing()) === "unlanded";
  }

  /** Looking at every file is most of what a list of worktrees costs, so this looks at as few as will do. */
  async #glimpseDirt(): Promise<boolean> {
    const { checkout, worktree } = this;
    if (!checkout || this.unfilled) return false;
    if (this.#dirt) return isDirty(await this.#dirt);
    const { gitDir, dirtyFile } = worktree;
    if (dirtyFile && isDirty(await readDirt(checkout, gitDir, {}, [dirtyFile]))) return true;
    return isDirty(await readDirt(checkout, gitDir, REMEMBERING));
  }

  /** What became of its work, for one that holds none. */
  async outcome(): Promise<"merged" | "released" | "dismissed" | "no change"> {
    const landing = await this.landing();
    if (landing === "merged" || landing === "released") return landing;
    const { landed, state } = this.worktree;
    if (landed) return "merged";
    if (this.tips.length > 0 || state === "active" || state === "cleanup failed") return "no change";
    // Its folder and branch were deleted by hand, so what was last known stands.
    return state === "merged" || state === "released" || state === "no change" ? state : "dismissed";
  }

  async #landingOf(tip: string): Promise<Landing> {
    const { pr } = this.worktree;
    if (pr?.state === "merged" && (await this.repo.isAncestor(tip, pr.head))) return "merged";
    if (this.bases.length > 0) return landingOf(this.repo, tip, this.bases);
    // With no base to go by, any branch of the user's will do.
    const input = [tip, ...this.overview.usersTips().map((other) => `^${other}`), ""].join("\n");
    return (await this.repo.run(["rev-list", "--max-count=1", "--stdin"], { input })) ? "unlanded" : "merged";
  }
}

function isDirty({ files, nested }: Dirt): boolean {
  return files.length + nested.length > 0;
}
