import { type Block, line } from "../../../core/document.ts";
import type { Route, Session } from "../../../core/session.ts";
import { awaitsDecision } from "../../../core/worktree.ts";
import type { Caller } from "../../../operations/operation.ts";
import type { Records } from "../../../store/records.ts";
import type { Store } from "../../../store/store.ts";
import { conversationOf } from "../routes.ts";

/** An owner, at the moment of one message. */
export interface Sender {
  id: string;
  route: Route;
  /** When it was written, which can be long before it arrives. A command from a channel's menu has no time or id. */
  writtenAt?: number;
  messageId?: string;
  /** Where the host keeps each attachment; undefined for one that it could not fetch. */
  files: (string | undefined)[];
}

/** What one sender is doing in one conversation. */
interface Focus {
  /** The session meant when a command names none. */
  sessionId?: string;
  /** Plain messages go to it too. */
  sticky?: boolean;
  /** They pressed Revise, so their next message is the feedback. */
  revising?: { sessionId: string; promptId: string };
}

type Who = Pick<Sender, "id" | "route">;

function focuses(store: Store): Records<Focus> {
  return store.records("chat-focus");
}

export function keyOf({ id, route }: Who): string {
  return `${conversationOf(route)}|${id}`;
}

export function focusOf(store: Store, sender: Who): Focus {
  return focuses(store).get(keyOf(sender)) ?? {};
}

export function setFocus(store: Store, sender: Who, focus: Focus): void {
  focuses(store).set(keyOf(sender), focus, focus.sessionId ?? focus.revising?.sessionId);
}

/** The session that takes the sender's plain messages. One that crashed still does: a message resumes it. */
export function stickySession(store: Store, sender: Who): Session | undefined {
  const { sessionId, sticky } = focusOf(store, sender);
  const session = sticky && sessionId ? store.sessions.get(sessionId) : undefined;
  return session?.state === "ended" && !session.crashed ? undefined : session;
}

/** Brings a session's updates to the sender's chat, and makes it the one that they mean there. */
export function follow(
  store: Store,
  sender: Who,
  { id, name }: Pick<Session, "id" | "name">,
  sticky: boolean,
): Block[] {
  store.sessions.update(id, ({ origin }) => ({ origin: { ...origin, route: sender.route } }));
  setFocus(store, sender, { sessionId: id, sticky });
  return sticky ? [line(`Your messages here go to ${name} until /acc detach.`, "muted")] : [];
}

/** A session that is over gives way to the live ones, once it has no branch left to decide on. */
function meantSession(store: Store, sender: Who): string | undefined {
  const { sessionId } = focusOf(store, sender);
  if (!sessionId) return undefined;
  const { state, crashed, worktree } = store.sessions.get(sessionId);
  const isOver = state === "ended" && !crashed && !awaitsDecision(worktree);
  return isOver && store.sessions.live().length > 0 ? undefined : sessionId;
}

export function callerOf(store: Store, sender: Who): Caller {
  return { role: "person", env: process.env, route: sender.route, defaultSessionId: meantSession(store, sender) };
}
