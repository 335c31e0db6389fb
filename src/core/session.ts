import type { Decider, Prompt } from "./prompt.ts";
import type { Task } from "./tool-call.ts";
import type { Unattended } from "./unattended.ts";
import type { LimitWindow } from "./usage.ts";
import type { Worktree } from "./worktree.ts";

export const SESSION_STATES = ["starting", "working", "waiting", "idle", "paused", "suspended", "ended"] as const;
export type SessionState = (typeof SESSION_STATES)[number];

/** From the narrowest to the widest. `auto` is the harness's own guarded unattended mode. */
export const PERMISSION_MODES = ["plan", "default", "acceptEdits", "auto", "bypassPermissions"] as const;
export type PermissionMode = (typeof PERMISSION_MODES)[number];

/** Whether an agent may do more unasked in `mode` than in `than`. */
export function isWider(mode: PermissionMode, than: PermissionMode): boolean {
  return PERMISSION_MODES.indexOf(mode) > PERMISSION_MODES.indexOf(than);
}

export const PLAN_APPROVALS = ["ask", "delegate", "approve"] as const;

/** Set in each pane, so that paneward can tell when a worker is the one calling, and which processes are its own. */
export const SESSION_VARIABLE = "PANEWARD_SESSION";

/** git sets these inside a hook or an alias. Passed on, they would turn every git command on that repository. */
export const REPOSITORY_VARIABLES =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|NAMESPACE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|\w+_PATHSPECS)$/;

export type Environment = Record<string, string | undefined>;

/** A chat, down to its thread. */
export interface Route {
  channel: string;
  to: string;
  accountId?: string;
  threadId?: string;
}

/** Who launched a session, and so who hears from it. */
export interface Origin {
  role: "person" | "orchestrator";
  route?: Route;
  /** The OpenClaw agent session that can be woken to review or summarise. */
  agentSessionKey?: string;
  /** The paneward session whose agent launched this one. */
  parentId?: string;
  /** 0 for a session that no worker launched. */
  depth: number;
}

export interface Pane {
  socket: string;
  id: string;
  /** The harness's own process. */
  pid: number;
  startedAt: number;
}

export interface Session {
  id: string;
  name: string;
  harness: string;
  /** The folder that the agent works in: inside the worktree, where there is one. */
  cwd: string;
  /** The repository (else the folder) that it was launched from. */
  project: string;
  /** The start of the task, for lists. */
  title: string;
  origin: Origin;
  createdAt: number;
  updatedAt: number;

  model: string | null;
  effort: string | null;
  permissionMode: PermissionMode;
  planReviewer: Decider;
  /** The variables that say where the harness and its files are. Never a secret. */
  locations: Environment;
  /** The harness's own id for the conversation. */
  conversationId: string | null;
  /** The conversation that this one was forked from. */
  forkedFrom?: string;

  state: SessionState;
  /** Why it is paused, suspended or ended. */
  reason: string | null;
  /** Its pane died unasked or with the machine, so the next message or answer resumes it as if it were suspended. */
  crashed: boolean;
  pausedUntil: number | null;
  /** Outlives the pane, so that it can still be answered after a suspension or a crash. */
  prompt: Prompt | null;
  /** What still runs although the turn is over. */
  background: "subagent" | "shell" | null;
  tasks: Task[];
  limits: LimitWindow[];
  contextWindow: number | null;
  pane: Pane | null;
  watcherPid: number | null;

  /** A cron expression or a duration when a digest replaces the stream, else null. */
  digestEvery: string | null;
  worktree: Worktree | null;
  unattended: Unattended | null;
}

/** A session that is about to start, with the narrowest rights unless `fields` gives others. */
export function blankSession(fields: Pick<Session, "id" | "name" | "harness" | "cwd"> & Partial<Session>): Session {
  const now = Date.now();
  return {
    project: fields.cwd,
    title: "",
    origin: { role: "person", depth: 0 },
    createdAt: now,
    updatedAt: now,
    model: null,
    effort: null,
    permissionMode: "plan",
    planReviewer: "person",
    locations: {},
    conversationId: null,
    state: "starting",
    reason: null,
    crashed: false,
    pausedUntil: null,
    prompt: null,
    background: null,
    tasks: [],
    limits: [],
    contextWindow: null,
    pane: null,
    watcherPid: null,
    digestEvery: null,
    worktree: null,
    unattended: null,
    ...fields,
  };
}

/** Whether the session has a pane, or is about to. */
export function isLive(session: Pick<Session, "state">): boolean {
  return session.state !== "ended" && session.state !== "suspended";
}

/** Such as `fix-auth is idle` or `fix-auth has ended`. */
export function stateSentence({ name, state }: Pick<Session, "name" | "state">): string {
  return `${name} ${state === "ended" ? "has" : "is"} ${state}`;
}
