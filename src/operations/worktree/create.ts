import { realpath } from "node:fs/promises";
import { join, relative } from "node:path";
import { PanewardError } from "../../core/errors.ts";
import type { Session } from "../../core/session.ts";
import type { WorktreeStrategy } from "../../core/worktree.ts";
import { type Base, currentBase, namedBase } from "../../worktree/base.ts";
import { Git } from "../../worktree/git.ts";
import { allows, isPersonsDecision } from "../../worktree/policy.ts";
import { placeFor, unregister } from "../../worktree/provision.ts";
import { remotesFor } from "../../worktree/pull-request.ts";
import { uncommitKept } from "../../worktree/recovery.ts";
import { findRepository } from "../../worktree/repository.ts";
import { short } from "../../worktree/wording.ts";
import type { StepResult } from "../launch-step.ts";
import type { Context } from "../operation.ts";
import { build, containerOf } from "./build.ts";
import { inTurn } from "./job.ts";
import { type Original, originalAt } from "./original.ts";
import { policyOf, requireRight } from "./rights.ts";

/** They name no path, because a fork remembers them in another worktree. */
const INSTRUCTIONS =
  "Your working folder is in a git worktree of your own. Change files only in that worktree, and stay on its branch. Unless asked to, do not merge, push or open a pull request: that is decided when you have finished.";

/** Gives a new session its project and, unless the strategy is `off`, a worktree to work in. */
export async function createWorktree(
  session: Session,
  input: { worktree?: WorktreeStrategy; base?: string; from?: { fork: boolean } },
  context: Context,
): Promise<StepResult> {
  const { store, settings, caller } = context;
  const wanted = input.worktree ?? settings.defaultWorktreeStrategy;
  if (wanted === "off" && input.base !== undefined) {
    throw new PanewardError(
      "usage",
      "--base needs a worktree, but worktrees are off.",
      "Add --worktree ask, or leave --base out.",
    );
  }
  const repository = await findRepository(session.cwd, caller.env, { strict: wanted !== "off" });
  if (repository) store.sessions.update(session.id, { project: repository.root });
  if (wanted === "off") return {};

  const inPlace = (why: string): StepResult => {
    if (input.worktree === undefined && input.base === undefined) {
      return { notes: [`${why}, so the agent works there directly, with no worktree.`] };
    }
    throw new PanewardError(
      "refused",
      `${why}, so it can have no worktree.`,
      "To work there directly, launch with --worktree off",
    );
  };
  if (!repository) return inPlace(`${session.cwd} is not in a git repository`);
  const source = new Git(repository.top, caller.env);
  const repo = source.at(repository.root);
  // A fork remembers the original's files, and must not land on the original's branch, which goes with its worktree.
  const original = input.from?.fork && input.base === undefined ? await originalAt(context, repository.top) : undefined;
  const base: Base | null = original
    ? { branch: original.worktree.base, commit: original.worktree.start }
    : await (input.base === undefined ? currentBase(source) : namedBase(source, input.base));
  if (!base) return inPlace(`${repository.top} has no commit yet`);
  const first = original?.commit ?? base.commit;
  const subfolder = relative(repository.top, await realpath(session.cwd));
  if (subfolder && (await source.ask(["cat-file", "-t", `${first}:${subfolder}`])) !== "tree") {
    return inPlace(`${session.cwd} holds no file that is committed on ${base.branch ?? "HEAD"}`);
  }
  await requireFeasible(context, repo, input.worktree, base);

  const overruled = whyPersonDecides(context, repo, wanted, original);
  const strategy = overruled ? "ask" : wanted;

  const place = placeFor(await containerOf(context, repo), session.name);
  const worktree = {
    ...place,
    state: "active",
    base: base.branch,
    strategy,
    source: original?.worktree.source ?? repository.top,
    start: base.commit,
    followed: 0,
  } as const;
  const [notes, dirty] = await Promise.all([
    build(context, repo, session.id, worktree, {
      from: first,
      base: base.commit,
      cwd: join(place.path, subfolder),
    }),
    input.base === undefined &&
      !original &&
      source.ask(["status", "--porcelain", "--untracked-files=no", "--ignore-submodules"]),
  ]);
  if (original) await uncommitKept(repo.at(place.path), original.worktree.branch);
  const from = base.branch ?? `the detached HEAD ${short(base.commit)}`;
  return {
    notes: [
      original
        ? `It starts with a copy of the work of ${original.name}, for ${from}.`
        : `The branch starts from ${from}.`,
      ...(overruled ? [`${overruled}, so the user will be asked about its changes.`] : []),
      ...(base.note ? [base.note] : []),
      ...(dirty ? [`Your uncommitted changes in ${repository.top} are not in the worktree.`] : []),
      ...notes,
    ],
    instructions: original
      ? `${INSTRUCTIONS} Your worktree is now ${place.path}: leave ${original.worktree.path} alone, since another agent works there.`
      : INSTRUCTIONS,
    async undo() {
      await inTurn(context, repo, "register", () => unregister(repo, place.path));
      await repo.attempt(["update-ref", "-d", `refs/heads/${place.branch}`]);
    },
  };
}

/** A model gets no right to land work by choosing a strategy, or by forking a session, that it would lack otherwise. */
function whyPersonDecides(context: Context, repo: Git, wanted: WorktreeStrategy, original?: Original): string | null {
  const { caller, settings } = context;
  if (caller.role !== "orchestrator" || wanted === "ask") return null;
  if (original && isPersonsDecision(original.worktree))
    return `The work of ${original.name} is the user's to decide on`;
  const mayMerge =
    settings.defaultWorktreeStrategy === "auto-merge" ||
    allows(policyOf(context, repo.folder), "merge", "orchestrator");
  return wanted === "auto-merge" && !mayMerge ? "No policy of this repository lets a model merge" : null;
}

/** A strategy that could never be carried out is refused now, not after the agent's work. */
async function requireFeasible(
  context: Context,
  repo: Git,
  asked: WorktreeStrategy | undefined,
  base: Base,
): Promise<void> {
  if (asked !== "auto-merge" && asked !== "auto-pr") return;
  if (base.branch === null) {
    throw new PanewardError(
      "refused",
      `HEAD is detached, so ${asked} has no branch to land on.`,
      "Name one with --base",
    );
  }
  requireRight(context, repo.folder, asked === "auto-merge" ? "merge" : "pr", "strategy");
  if (asked === "auto-pr") await remotesFor(repo, base.branch);
}
