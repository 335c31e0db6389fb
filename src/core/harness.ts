import type { AgentEvent } from "./events.ts";
import type { Answer, PromptContent } from "./prompt.ts";
import type { ReviewTarget } from "./request.ts";
import type { Environment, PermissionMode } from "./session.ts";
import type { Keyboard, Screen } from "./terminal.ts";
import type { LimitWindow, ResponseUsage } from "./usage.ts";

/** What not every harness can do. Asking for a missing one is refused before anything is typed. */
export const CAPABILITIES = [
  "plan",
  "questions",
  "multiSelect",
  "tasks",
  "steer",
  "resume",
  "fork",
  "rewind",
  "compact",
  "review",
  "effort",
  "usage",
] as const;
export type Capability = (typeof CAPABILITIES)[number];

/** One coding agent's program: how to find and start it. Loaded by whoever launches a session. */
export interface Harness {
  id: string;
  title: string;
  /** Names to look for on PATH, best first. */
  executables: string[];
  /** The command that installs it. */
  install: string;
  versions: { minimum?: string; tested: string[] };
  capabilities: Capability[];
  /** Said at each launch in a mode that asks, where the program cannot be made to. */
  caveat?: string;
  /** Variables that would tell the program it runs inside another agent. */
  nestingVariables: RegExp;
  /** Variables that move its settings and logs. */
  locationVariables: string[];
  /** Throws a `usage` error for a model, effort or mode that the program cannot take. */
  command(spec: LaunchSpec): Promise<Command>;
  /** Recent conversations, newest first, whoever started them. */
  conversations(query: ConversationQuery): Promise<Conversation[]>;
  /** The models on offer, where the program can tell without installing anything. */
  models?(query: Pick<LaunchSpec, "executable" | "arguments" | "cwd" | "env">): Promise<string[]>;
}

export interface LaunchSpec {
  executable: string;
  /** Extra arguments from the settings. */
  arguments: string[];
  cwd: string;
  env: Environment;
  /** A private folder that stays with the session. */
  sessionDir: string;
  /** Holds paneward's own bundled programs, and outlives upgrades. */
  runtimeDir: string;
  /** Holds the files that the user has sent for an agent to read. */
  attachmentsDir: string;
  model: string | null;
  effort: string | null;
  permissionMode: PermissionMode;
  resume: { conversationId: string; fork: boolean } | null;
}

/** The task is no part of it: that is typed, like any message. */
export interface Command {
  argv: string[];
  /** Added to the pane's environment. */
  env: Record<string, string>;
  /** Null where the program picks the id itself; the driver then reports it. */
  conversationId: string | null;
}

export interface ConversationQuery {
  env: Environment;
  limit: number;
  cwd?: string;
  id?: string;
}

export interface Conversation {
  id: string;
  cwd: string;
  title: string;
  updatedAt: number;
  /** Some running program has it open, so it must be forked, not shared. */
  open: boolean;
}

/** The running program that a driver reads and types into. */
export interface Worker {
  pid: number;
  /** Log records older than this are history: they are not reported again. */
  startedAt: number;
  cwd: string;
  /** PATH, HOME, XDG_* and the harness's `locationVariables`, as the pane has them. */
  env: Environment;
  sessionDir: string;
  conversationId: string | null;
  permissionMode: PermissionMode;
}

/** All that a log can tell. Usage and settings go to the store, not the journal. */
export type Fact =
  | AgentEvent
  | ({ type: "usage" } & ResponseUsage)
  | {
      type: "settings";
      conversationId?: string;
      model?: string;
      /** Null once the model runs without one. */
      effort?: string | null;
      permissionMode?: PermissionMode;
      contextWindow?: number;
      limits?: LimitWindow[];
    }
  /** A record that no reader knows. It is counted. */
  | { type: "skipped" };

/** What the screen and the log say together, at one moment. */
export type Reading = {
  /** The lines and fields that decided it, for `acc explain`. */
  evidence: string[];
} & (
  | { state: "starting" | "working" }
  | { state: "idle"; background?: "subagent" | "shell" }
  | {
      state: "waiting";
      prompt: PromptContent;
      /** The same for as long as this prompt is up, through redraws, resizes and half-given answers. */
      key: string;
      /** For a start-up dialog that paneward answers by itself, such as trusting the launched folder. */
      automatic?: Answer;
    }
  /** A half-drawn or unknown screen. The watcher keeps its belief for a moment, then shows it to a person. */
  | { state: "unknown" }
  /** The program runs but can do no work, as without a login. The session ends with this reason. */
  | { state: "failed"; reason: string }
);

/** The watcher's hands and eyes, lent to a driver for one request. */
export interface Typist extends Keyboard {
  /** The latest look at the pane. */
  readonly screen: Screen;
  readonly reading: Reading;
  /** What the log has told since this request began, through holds too. After a killed watcher, `user` facts
   * from before are missing: had one been this message, the request would have ended as delivered. */
  readonly logged: readonly Fact[];
  /**
   * Resolves with the first truthy result of `check`, which runs now and after each change of the
   * screen or the log. Throws `timed_out`, naming `what` was awaited, after 15 s by default.
   */
  until<T>(what: string, check: () => T, timeoutMs?: number): Promise<NonNullable<Exclude<T, false>>>;
  /** Like `until`, but a time-out is no error: it gives undefined. */
  within<T>(timeoutMs: number, check: () => T): Promise<NonNullable<Exclude<T, false>> | undefined>;
  /** The messages that were begun and then held. Some of their text may be in the input box. */
  readonly unsent: readonly string[];
  /** Stores how far the typing got. */
  save(checkpoint: unknown): void;
  /**
   * For an answer whose dialog has no field for its text. The request becomes this message once the prompt has closed,
   * so call it before the closing key, and save no checkpoint after it.
   */
  thenSend(text: string): void;
  /** Stores a person's draft that is set aside, for `restoreDraft`; null once it is back. */
  keepDraft(draft: string | null): void;
  /** The last checkpoint, if this request was begun before: by a watcher that was killed, or ahead of a hold. */
  readonly checkpoint: unknown;
}

export type Delivery =
  | { status: "delivered" | "queued" }
  /** Nothing was submitted. The watcher tries again when the screen changes. */
  | { status: "held"; reason: string };

/**
 * Reads and drives one running harness. A typing method resolves once its effect is seen. It throws
 * `refused` if nothing took effect; any other error leaves the request `unconfirmed`.
 */
export interface Driver {
  /** Files or folders whose changes mean there is more to read. They need not exist yet. */
  watchedPaths(): string[];
  /** The next bounded piece of the log. */
  read(): { facts: Fact[]; more: boolean };
  /** Small plain JSON, stored in one transaction with the facts, from which a new driver carries on. */
  cursor(): unknown;
  look(screen: Screen): Reading;

  /** Runs once the program first reads as idle, before any message: for what flags cannot set. */
  prepare?(typist: Typist): Promise<void>;
  /** Never called while a prompt is up, though one may appear at any moment. */
  send(typist: Typist, text: string): Promise<Delivery>;
  /** Called while `typist.reading` is that prompt; again, after a killed watcher, if it still is. */
  answer(typist: Typist, prompt: PromptContent, answer: Answer): Promise<void>;
  /** Puts back a kept draft that its message left behind, because a dialog opened or the watcher was killed. */
  restoreDraft?(typist: Typist, draft: string): Promise<void>;
  /**
   * Called when a turn has ended with these messages still queued. If the program has put them back in its input box,
   * this clears it and gives true, and they are sent anew.
   */
  takeBack?(typist: Typist, queued: string[]): Promise<boolean>;
  interrupt(typist: Typist): Promise<void>;
  /** Asks the program to quit. The watcher waits for the pane to die, and ends what is left. */
  exit(typist: Typist): Promise<void>;
  /** These three are called on an idle session. `compact` and `review` resolve once the work has begun. */
  compact?(typist: Typist): Promise<void>;
  review?(typist: Typist, target: ReviewTarget): Promise<void>;
  rewind?(typist: Typist, turns: number): Promise<void>;
}

/** `cursor` is null for a pane that has not been read yet, a resumed one included. */
export type OpenDriver = (worker: Worker, cursor: unknown) => Driver;
