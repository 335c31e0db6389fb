import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { PanewardError } from "../../core/errors.ts";
import type { Report } from "../../core/events.ts";
import { maskEvent } from "../../core/secrets.ts";
import type { Session } from "../../core/session.ts";
import { holdsWorktree, type Worktree } from "../../core/worktree.ts";
import { Git } from "../../worktree/git.ts";
import { Overview } from "../../worktree/overview.ts";
import { isInside } from "../../worktree/paths.ts";
import { Survey } from "../../worktree/survey.ts";
import type { Context } from "../operation.ts";
import { referenceTo } from "../sessions/names.ts";

export type WorktreeSession = Session & { worktree: Worktree };

/** One session's worktree, as an operation handles it. It always reads the session as it is stored now. */
export class Job {
  readonly context: Context;
  readonly id: string;
  readonly name: string;
  /** git in the repository's main folder. */
  readonly repo: Git;

  constructor(context: Context, session: Session) {
    if (!session.worktree) {
      const host = context.store.sessions
        .withWorktrees()
        .find(({ worktree }) => holdsWorktree(worktree) && isInside(session.cwd, worktree.path));
      throw new PanewardError(
        "refused",
        `${session.name} has no worktree: it works directly in ${session.cwd}.`,
        host
          ? `Its changes count as those of ${host.name}: acc diff -s ${host.name}`
          : "To get one, launch with --worktree ask",
      );
    }
    this.context = context;
    this.id = session.id;
    this.name = session.name;
    this.repo = new Git(session.project, context.caller.env);
  }

  get session(): WorktreeSession {
    return this.context.store.sessions.get(this.id) as WorktreeSession;
  }

  get worktree(): Worktree {
    return this.session.worktree;
  }

  /** What a person types to mean this session. */
  get ref(): string {
    return referenceTo(this.context.store, this);
  }

  /** Bookkeeping is not activity, so the session's idle time runs on. */
  update(change: Partial<Worktree>): void {
    this.context.store.sessions.update(this.id, ({ worktree, updatedAt }) => ({
      worktree: worktree && { ...worktree, ...change },
      updatedAt,
    }));
  }

  /** Git's facts as they are now. Refuses a worktree that paneward has removed. */
  async survey(overviewOf = Overview.read): Promise<Survey> {
    const { worktree } = this;
    if (worktree.removedAt !== undefined) {
      const undo = worktree.state === "dismissed" && worktree.recoveryRef;
      throw new PanewardError(
        "refused",
        `The worktree of ${this.name} has been removed (${worktree.state}).`,
        undo ? `To bring it back: acc discard --undo -s ${this.ref}` : `For a fresh one: acc resume -s ${this.ref}`,
      );
    }
    if (!existsSync(this.repo.folder)) {
      throw new PanewardError("not_found", `The repository ${this.repo.folder} has been moved or deleted.`);
    }
    return new Survey(await overviewOf(this.repo), worktree);
  }

  /** Keeps every other process from changing this worktree while `work` runs. It must not resume the session. */
  exclusively<T>(work: () => Promise<T>): Promise<T> {
    return this.context.store.locks.holding(`worktree-${this.id}`, work);
  }

  /** The live sessions that work in its folder: its own, and any forked or launched there. */
  occupants(): Session[] {
    const { path } = this.worktree;
    return this.context.store.sessions.live().filter(({ id, cwd }) => id === this.id || isInside(cwd, path));
  }

  /** `data.route` names the chat, if any, that has had the same news as the answer to its own command. */
  report(report: Omit<Report, "type" | "urgent">, { answered = false } = {}): void {
    const { store, caller } = this.context;
    const route = answered && caller.role === "person" ? caller.route : undefined;
    const data = { ...report.data, route };
    store.journal.append(this.id, maskEvent({ type: "worktree", urgent: true, ...report, data }));
  }
}

/** Whether the agent is in the middle of a turn, so that its files may change at any moment. */
export function isBusy({ state, prompt, background }: Session): boolean {
  return state === "starting" || state === "working" || prompt !== null || background === "subagent";
}

/** Takes turns with every other process that does the same kind of thing in a repository. */
export function inTurn<T>(context: Context, repo: Git, kind: "merge" | "register", work: () => Promise<T>): Promise<T> {
  const { locks } = context.store;
  const lock = `${kind}-${keyOf(context, repo)}`;
  if (kind === "merge" && locks.isHeld(lock)) context.progress("Waiting for another merge in this repository");
  return locks.holding(lock, work);
}

/** Tells one repository, as one state folder knows it, from any other in a file's name. */
export function keyOf({ store }: Context, repo: Git): string {
  return hash("sha256", `${store.dir}\0${repo.folder}`).slice(0, 12);
}
