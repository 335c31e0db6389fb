import type { TurnOutcome } from "../core/events.ts";
import type { Records } from "../store/records.ts";
import type { Store } from "../store/store.ts";

/** What a watcher knows beyond the session itself. It is stored with every change, for the next watcher. */
export interface Memory {
  /** The driver's place in the log. */
  cursor: unknown;
  /** The program has come up and been prepared. */
  ready: boolean;
  /** A message has gone in, and its turn has not ended. */
  turnOpen: boolean;
  /** The agent has been told or has done something since the job last came to rest. */
  active: boolean;
  /** How the last turn ended, until that has been reported as `finished`. */
  ending: { outcome: TurnOutcome; reason?: string } | null;
  /** The usage limit that ended the last turn. */
  limit: { resetsAt?: number } | null;
  /** The driver's key for the session's prompt. */
  promptKey: string | null;
  /** The request being typed, once its message has shown in the log. */
  echoed: number | null;
  /** A person's draft that was set aside for a message, until it is back in the box. */
  draft?: string;
  /** Log records that no reader knew. */
  skipped: number;
  /** Why the session is believed to be in its state, and since when. */
  evidence: { lines: string[]; time: number };
}

export const FRESH_MEMORY: Memory = {
  cursor: null,
  ready: false,
  turnOpen: false,
  active: false,
  ending: null,
  limit: null,
  promptKey: null,
  echoed: null,
  skipped: 0,
  evidence: { lines: [], time: 0 },
};

/** By session id. A new pane starts without one. */
export function memories(store: Store): Records<Memory> {
  return store.records("watcher");
}

/** By session id: the permission that a person gave while the session had no pane, as `grantFor` describes it. */
export function grants(store: Store): Records<string> {
  return store.records("grant");
}
