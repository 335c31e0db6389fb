import { parseDuration } from "./duration.ts";
import { PanewardError } from "./errors.ts";

export const GOAL_MODES = ["verifier", "ralph"] as const;
export type GoalMode = (typeof GOAL_MODES)[number];

/** Why a run is over. Only `succeeded` means that the job is done. */
export const ENDING_KINDS = [
  "succeeded",
  "cap",
  "no_progress",
  "budget",
  "time",
  "stalled",
  "error",
  "interrupted",
  "stopped",
] as const;

export interface Ending {
  kind: (typeof ENDING_KINDS)[number];
  /** A whole sentence, for the person who comes back to it. */
  reason: string;
}

export interface FailedCheck {
  command: string;
  /** Such as `exited with 1` or `timed out`. */
  ending: string;
  output: string;
}

/** What was found in the folder after a goal's turn. */
export interface Inspection {
  /** The `seq` of that turn's end. */
  turn: number;
  failure: FailedCheck | null;
}

export interface Goal {
  text: string;
  mode: GoalMode;
  promise: string;
  /** The repository's checks as they were at the start, so that editing the settings drops none. */
  required: string[];
  added: string[];
  /** Added by a model. No check runs until a person has confirmed these. */
  unconfirmed: string[];
  /** The folder's content as the last checks left it. */
  fingerprint: string | null;
  inspection: Inspection | null;
  /** Iterations in a row that changed nothing. */
  unchanged: number;
}

/** How a session carries on with nobody watching, and how far it has got. */
export interface Unattended {
  force: boolean;
  goal: Goal | null;
  /** A goal's iterations are its first turn and its continues. */
  maxContinues: number;
  continues: number;
  recoveries: number;
  budgetUsd: number | null;
  /** Both in epoch milliseconds. */
  startedAt: number;
  deadline: number | null;
  /** Turns that ended up to this `seq` have been dealt with. */
  judged: number;
  /** Set once the run is decided. */
  ending: Ending | null;
  /** Set once the agent is at rest too, and the ending has been announced. */
  over: boolean;
}

/** Whether a loop, not the watcher, decides when the job is `finished`. */
export function drivesItself(run: Unattended | null): boolean {
  return run !== null && !run.over && (run.force || run.goal !== null || run.ending !== null);
}

/** Whether paneward, not a person, answers the agent's questions. */
export function answersItself(run: Unattended | null): boolean {
  return run?.force === true && run.ending === null;
}

/** Where a run stands, in a line. Null for a session with limits that it has not reached, and no loop. */
export function describeRun({ force, goal, continues, maxContinues, ending }: Unattended): string | null {
  if (ending) return ending.reason;
  if (goal) return `A goal, in iteration ${continues + 1} of ${maxContinues + 1}.`;
  return force ? `Force mode, with ${continues} of ${maxContinues} continues used.` : null;
}

/** A duration of minutes or hours, for which a bare number is no more likely to mean seconds. */
export function parseSpan(text: string): number {
  const ms = parseDuration(text);
  if (/[a-z]/i.test(text)) return ms;
  const amount = text.trim();
  throw new PanewardError("usage", `"${amount}" needs a unit.`, `Write ${amount}s, ${amount}m or ${amount}h.`);
}
