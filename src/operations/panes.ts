import { PanewardError } from "../core/errors.ts";
import type { Harness, LaunchSpec } from "../core/harness.ts";
import { type Environment, REPOSITORY_VARIABLES, SESSION_VARIABLE, type Session } from "../core/session.ts";
import { counted } from "../core/text.ts";
import { LIVE_STATES } from "../store/sessions.ts";
import { createPane, removeStrayPane } from "../tmux/server.ts";
import { memories } from "../watcher/memory.ts";
import { installRuntime } from "../watcher/runtime.ts";
import type { Context } from "./operation.ts";
import type { Program } from "./programs.ts";
import { ensureWatcher } from "./revive.ts";

const LOCATIONS = /^(PATH|HOME|TMPDIR|XDG_\w+|PANEWARD_CONFIG)$/;
/** These describe the launcher's terminal, not the pane's. The screen readers need colour. */
const TERMINAL = /^(TMUX|TMUX_PANE|TERM|TERM_PROGRAM(_VERSION)?|COLUMNS|LINES|PWD|OLDPWD|NO_COLOR|FORCE_COLOR|_)$/;

/** The variables that say where a harness and its files are. */
export function locationsIn(env: Environment, harness: Harness): Environment {
  return pick(env, (name) => isLocation(name, harness));
}

/** An environment whose locations are those that the session was launched with. */
export function withLocations(env: Environment, harness: Harness, session: Session): Environment {
  return { ...pick(env, (name) => !isLocation(name, harness)), ...session.locations };
}

/** The caller's environment, less what describes the caller's own surroundings. */
export function environmentFor({ caller, store }: Context, harness: Harness, session: Session): Environment {
  const dropped = [TERMINAL, REPOSITORY_VARIABLES, harness.nestingVariables];
  const inherited = pick(caller.env, (name) => !dropped.some((pattern) => name.match(pattern)));
  return {
    ...withLocations(inherited, harness, session),
    PANEWARD_STATE_DIR: store.dir,
    [SESSION_VARIABLE]: session.id,
  };
}

function hasRoom({ store, settings }: Context): boolean {
  return LIVE_STATES.reduce((sum, state) => sum + store.sessions.count(state), 0) < settings.maxSessions;
}

/** A session that a reboot killed is stored as live until something looks at it. At the limit, this does. */
export async function reclaimRoom(context: Context): Promise<void> {
  if (hasRoom(context)) return;
  await Promise.allSettled(context.store.sessions.live().map((session) => ensureWatcher(context, session)));
}

/** For use in the transaction that makes a session live. */
export function assertRoom(context: Context): void {
  if (hasRoom(context)) return;
  throw new PanewardError(
    "refused",
    `The limit of ${counted(context.settings.maxSessions, "running session")} has been reached.`,
    "Stop or suspend one, or raise the setting maxSessions.",
  );
}

/** Starts the harness for a session that is `starting`. The caller holds the start lock, and starts the watcher. */
export async function openPane(
  context: Context,
  session: Session,
  harness: Harness,
  program: Program,
  resume: LaunchSpec["resume"],
): Promise<void> {
  const { store } = context;
  const { id, name, cwd, model, effort, permissionMode } = session;
  const env = environmentFor(context, harness, session);
  const folders = {
    sessionDir: store.sessionDir(id),
    runtimeDir: installRuntime(store, context.distDir),
    attachmentsDir: store.attachmentsDir(),
  };
  const command = await harness.command({ ...program, ...folders, cwd, env, model, effort, permissionMode, resume });
  const spec = { owner: id, name, title: harness.title, cwd, argv: command.argv, env: { ...env, ...command.env } };
  const pane = await createPane(folders.sessionDir, spec);
  try {
    store.transaction(() => {
      memories(store).delete(id);
      const forked = resume?.fork ? { forkedFrom: resume.conversationId } : {};
      store.sessions.update(id, { pane, conversationId: command.conversationId, ...forked });
      store.journal.append(id, { type: "started", resumed: resume !== null });
    });
  } catch (error) {
    // Nothing would ever find a pane that the store does not know.
    await removeStrayPane(folders.sessionDir, name, env);
    throw error;
  }
}

function isLocation(name: string, harness: Harness): boolean {
  return LOCATIONS.test(name) || harness.locationVariables.includes(name);
}

function pick(env: Environment, wanted: (name: string) => boolean): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => wanted(name)));
}
