import * as z from "zod/mini";
import { PanewardError } from "../core/errors.ts";
import { optional } from "../core/schema.ts";
import { SESSION_VARIABLE, type Session } from "../core/session.ts";
import { didYouMean } from "../core/suggest.ts";
import { LIVE_STATES } from "../store/sessions.ts";
import type { Context } from "./operation.ts";

const CHOICES_SHOWN = 20;

export const sessionField = optional(
  "A session's name, id or the start of its id. Needed when several are live.",
  z.string(),
);

/** The session that `reference` names; without one, the caller's own or the only one that can be meant. */
export function resolveSession(context: Context, reference?: string): Session {
  const { store, caller } = context;
  if (reference === undefined)
    return caller.defaultSessionId ? store.sessions.get(caller.defaultSessionId) : soleSession(context);
  const session = findSession(context, reference);
  if (session) return session;
  const names = store.sessions.inStates([...LIVE_STATES, "suspended"], { limit: 200 }).map(({ name }) => name);
  throw new PanewardError(
    "not_found",
    `There is no session "${reference.slice(0, 80)}".`,
    didYouMean(reference.slice(0, 80), names) ?? "See them with: acc list",
  );
}

/**
 * For a verb that takes text. Other verbs take a bare name, so people type one here too,
 * and the text would go to whichever session is the default.
 */
export function resolveForText(context: Context, reference: string | undefined, text = ""): Session {
  const session = resolveSession(context, reference);
  const word = reference === undefined ? /^\s*(\S{1,60})(\s|$)/.exec(text)?.[1] : undefined;
  const named = word ? context.store.sessions.named(word) : undefined;
  if (!named || named.id === session.id || (named.state === "ended" && !named.crashed)) return session;
  throw new PanewardError(
    "usage",
    `It is not clear whether "${word}" names a session or begins the text.`,
    `Say which session is meant: -s ${named.name}, or -s ${session.name}`,
  );
}

export function findSession({ store }: Context, reference: string): Session | undefined {
  const wanted = reference.trim().normalize("NFC");
  if (!wanted) throw new PanewardError("usage", "The session's name is empty.", "See the names with: acc list");
  const named = store.sessions.named(wanted);
  if (named) return named;
  const matches = store.sessions.withIdPrefix(wanted.toLowerCase(), CHOICES_SHOWN + 1);
  if (matches.length > 1) throw ambiguous(`Several sessions have an id that starts with ${wanted}.`, matches);
  return matches[0] ?? store.sessions.withConversation(wanted);
}

/** The session whose agent is calling, if it is one of this store's. */
export function callingWorker({ store, caller }: Context): Session | undefined {
  const id = caller.env[SESSION_VARIABLE];
  return id ? store.sessions.withIdPrefix(id, 1)[0] : undefined;
}

/** A worker may drive only the sessions that it launched, and theirs. So it never answers its own prompts. */
export function assertMayDrive(context: Context, session: Session): void {
  const worker = callingWorker(context);
  if (!worker) return;
  for (let { parentId } = session.origin; parentId; ) {
    if (parentId === worker.id) return;
    parentId = context.store.sessions.withIdPrefix(parentId, 1)[0]?.origin.parentId;
  }
  throw new PanewardError(
    "refused",
    worker.id === session.id
      ? "A worker cannot drive its own session or answer its own prompts."
      : `A worker can drive only the sessions that it launched, and ${session.name} is not one.`,
  );
}

function soleSession({ store }: Context): Session {
  for (const states of [LIVE_STATES, ["suspended"] as const, ["ended"] as const]) {
    const sessions = store.sessions.inStates([...states], { limit: CHOICES_SHOWN + 1 });
    if (sessions.length > 1) throw ambiguous("Which session?", sessions);
    if (sessions[0]) return sessions[0];
  }
  throw new PanewardError("not_found", "There are no sessions.", 'Start one with: acc launch "your task"');
}

function ambiguous(question: string, sessions: Session[]): PanewardError {
  const choices = sessions.slice(0, CHOICES_SHOWN).map(({ name, id, state }) => `  ${name} (${id}, ${state})`);
  if (sessions.length > CHOICES_SHOWN) choices.push("  … and more");
  return new PanewardError("usage", [question, ...choices].join("\n"), "Name one with -s NAME.");
}
