import { maskText } from "../core/secrets.ts";
import type { Task } from "../core/tool-call.ts";
import type { FailedCheck, Goal, Unattended } from "../core/unattended.ts";
import { DEFAULT_PROMISE } from "./promise.ts";

// What paneward says to an agent that nobody is watching.

export const DECIDE_YOURSELF = "Nobody is here to answer. Choose what you judge best, say what you chose, and go on.";
export const NUDGE =
  "Nothing has come from you for a while. If you are stuck, try another way, and go on with the task.";
export const AFTER_LIMIT = "The usage limit has reset. Go on from where you were.";

/** Added to the task. */
export function opening(run: Unattended): string {
  const alone = "Nobody is watching this session: make reasonable decisions yourself, and say what you chose.";
  return paragraphs(run.force && alone, finishLine(run));
}

export function afterRestart(run: Unattended): string {
  return paragraphs(
    "This session was restarted, and anything that was running has stopped. See where the work stands, then go on.",
    run.goal && `The goal:\n${run.goal.text}`,
    finishLine(run),
  );
}

export function nudge(run: Unattended): string {
  return paragraphs(NUDGE, finishLine(run));
}

export function keepGoing(run: Unattended, open: Task[]): string {
  const tasks = open.map((task) => `- ${task.title}`).join("\n");
  return paragraphs(
    "Continue with the task.",
    tasks && `These are still open. Finish them, and mark each as completed:\n${tasks}`,
    finishLine(run),
  );
}

/** The goal is repeated each time, because it may have been edited, or compacted away. */
export function nextIteration(run: Unattended, goal: Goal, failure: FailedCheck | null): string {
  return paragraphs(
    `The goal is not met yet. This is iteration ${run.continues + 2} of ${run.maxContinues + 1}.`,
    failure && `The check \`${failure.command}\` ${failure.ending}. Fix the cause; do not weaken or skip the check.`,
    failure?.output && `Its output:\n${failure.output.replace(/^/gm, "> ")}`,
    `The goal:\n${goal.text}`,
    finishLine(run),
  );
}

export function goalChanged(run: Unattended, goal: Goal): string {
  return paragraphs(`Work towards this goal from now on:\n${goal.text}`, finishLine(run));
}

/** All that a goal must pass, the repository's own checks first. */
export function checksOf(goal: Goal): string[] {
  return [...new Set([...goal.required, ...goal.added, ...goal.unconfirmed])];
}

/** The promise never stands alone on a line here, or an agent that echoes its instructions would have finished. */
function finishLine({ goal }: Unattended): string {
  const checks = goal ? checksOf(goal).map((command) => `\`${maskText(command)}\``) : [];
  const promise = goal?.promise ?? DEFAULT_PROMISE;
  return paragraphs(
    checks.length > 0 && `These checks will be run on your work, and must pass: ${checks.join(", ")}.`,
    goal?.mode !== "verifier" &&
      `When all of it is finished, and only then, put ${promise} alone on the last line of your final message.`,
  );
}

function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
