import type { Session } from "../core/session.ts";
import type { Settings } from "../core/settings/index.ts";
import type { Store } from "../store/store.ts";

/** What a duty is given each time it runs. */
export interface Round {
  store: Store;
  /** As stored now. */
  session: Session;
  /** As they were when this watcher started. */
  settings: Settings;
  now: number;
  /** Whether a person has a terminal attached to the pane. */
  attached: boolean;
  /**
   * Runs an `errand` operation with the input `{ session: id }`, in a process of its own that outlives
   * the watcher. Does nothing while that errand already runs for this session. A round follows its end.
   */
  errand(name: string): void;
}

/**
 * A feature's share of a watcher's work. It runs when the watcher starts, soon after each change, at the
 * time it last returned (epoch milliseconds), and once more after the session has ended or been suspended.
 * It goes by the store alone, so a new watcher carries on where a killed one stopped. It acts by writing
 * to the store (events, inbox requests), inside the transaction that it is called in.
 *
 * Duties share the watcher's small memory: whatever needs a library, a child process or the network is an errand.
 */
export type Duty = (round: Round) => number | undefined;
