import type { Route } from "../../../core/session.ts";
import type { Button } from "../host.ts";

/**
 * A `step` may be folded into a count and `words` wait their turn; both are chatter, sent at a steady pace.
 * An `outcome` goes as soon as what came before it has gone. A `prompt` goes first.
 */
export type Rank = "step" | "words" | "outcome" | "prompt";

/** A piece of Markdown on its way to a chat, short enough for one message. */
export interface Note {
  id: string;
  route: Route;
  sessionId: string | null;
  /** Stands above the session's chatter, which does not name it. */
  title: string;
  rank: Rank;
  text: string;
  buttons?: Button[];
  /** The note is dropped once this prompt no longer waits. */
  promptId?: string;
  postedAt: number;
}

export function isChatter({ rank }: Pick<Note, "rank">): boolean {
  return rank === "step" || rank === "words";
}

/** Characters of Markdown in a message: under Discord's 2,000 and Telegram's 4,096, so that the host seldom splits one. */
export function messageLimit({ channel }: Route): number {
  return channel === "discord" ? 1900 : 3800;
}

/** Leaves room for a title and a short lead-in. */
export function noteLimit(route: Route): number {
  return Math.floor(messageLimit(route) * 0.8);
}
