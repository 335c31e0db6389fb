import type { TurnOutcome } from "../core/events.ts";
import { counted } from "../core/text.ts";
import type { Task } from "../core/tool-call.ts";
import type { Ending, Goal, Unattended } from "../core/unattended.ts";
import { DEFAULT_PROMISE, keepsPromise } from "./promise.ts";
import { checksOf, keepGoing, nextIteration } from "./wording.ts";

const MAX_UNCHANGED = 3;

export interface Turn {
  /** The `seq` of its end. */
  seq: number;
  endedAt: number;
  outcome: TurnOutcome;
  error?: string;
  /** What the agent said after its last tool call. */
  finalMessage: string;
  /** Counts this turn, if it failed. */
  failuresInRow: number;
}

export type Move =
  | { kind: "wait"; until?: number }
  /** Look at the folder and run the checks, then ask again. */
  | { kind: "inspect" }
  | { kind: "continue"; text: string; why: string }
  | { kind: "end"; ending: Ending };

/** What a loop does about a turn that has left the agent at rest. */
export function afterTurn(run: Unattended, turn: Turn, tasks: Task[], now: number): Move {
  const move = run.goal ? towardsGoal(run, run.goal, turn) : forced(run, turn, tasks);
  const until = turn.endedAt + backOff(turn.failuresInRow);
  return move.kind === "continue" && turn.failuresInRow > 0 && now < until ? { kind: "wait", until } : move;
}

/** Keeps a provider's short outage from using up every continue: 2 s, 8 s, 32 s, and at most 5 minutes. */
function backOff(failuresInRow: number): number {
  return Math.min(2000 * 4 ** (failuresInRow - 1), 300_000);
}

/** Checks can pass on half-done work, so they count only after a whole turn; in Ralph mode, one with the promise. */
export function wantsChecks(goal: Goal, turn: Turn): boolean {
  return goal.mode === "verifier" ? turn.outcome === "completed" : promised(turn, goal.promise);
}

function forced(run: Unattended, turn: Turn, tasks: Task[]): Move {
  const open = tasks.filter((task) => task.status !== "completed");
  const said = promised(turn, DEFAULT_PROMISE);
  if (said && open.length === 0) return end("succeeded", "The agent says that it has finished.");

  const left = open.length > 0 && `Still open: ${open.map((task) => task.title).join("; ")}.`;
  const why = [turnFailure(turn), left].filter(Boolean).join(" ") || "The agent has not said that it has finished.";
  if (run.continues >= run.maxContinues)
    return end("cap", `Stopped after ${counted(run.continues, "continue")}. ${why}`);
  return { kind: "continue", text: keepGoing(run, open), why };
}

function towardsGoal(run: Unattended, goal: Goal, turn: Turn): Move {
  if (goal.unconfirmed.length > 0) return { kind: "wait" };
  if (goal.inspection?.turn !== turn.seq) return { kind: "inspect" };

  const { failure } = goal.inspection;
  const iterations = counted(run.continues + 1, "iteration");
  if (wantsChecks(goal, turn) && !failure) {
    const kept = goal.mode === "ralph" && `the agent said ${goal.promise}`;
    const passed = checksOf(goal).length > 0 && "every check passed";
    return end("succeeded", `The goal was met in ${iterations}: ${[kept, passed].filter(Boolean).join(" and ")}.`);
  }

  const lacking = failure
    ? `The check \`${failure.command}\` ${failure.ending}.`
    : `The agent has not said ${goal.promise}.`;
  const why = turnFailure(turn) || lacking;
  if (goal.unchanged >= MAX_UNCHANGED) {
    return end("no_progress", `Stopped because ${MAX_UNCHANGED} iterations in a row changed nothing. ${why}`);
  }
  if (run.continues >= run.maxContinues) return end("cap", `Stopped after ${iterations}. ${why}`);
  return { kind: "continue", text: nextIteration(run, goal, failure), why };
}

function promised(turn: Turn, promise: string): boolean {
  return turn.outcome === "completed" && keepsPromise(turn.finalMessage, promise);
}

function turnFailure({ outcome, error }: Turn): string | false {
  return outcome === "failed" && `The turn failed${error ? `: ${error.trim().replace(/\.$/, "")}` : ""}.`;
}

function end(kind: Ending["kind"], reason: string): Move {
  return { kind: "end", ending: { kind, reason } };
}
