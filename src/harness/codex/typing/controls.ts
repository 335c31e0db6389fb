import { PanewardError } from "../../../core/errors.ts";
import type { Typist } from "../../../core/harness.ts";
import type { ReviewTarget } from "../../../core/request.ts";
import { runCommand } from "../../shared/composer.ts";
import { INTERRUPT } from "../keys.ts";
import { hasBackgroundShell, readBox } from "../screen/box.ts";
import { composer } from "./composer.ts";

/** One each for a dialog, a draft, a turn and the program, and a few to spare. */
const EXIT_PRESSES = 8;
const EXIT_STEP_MS = 500;
/** Codex lists a command among its background shells after about 150 ms. */
const SHELL_MS = 2000;

export async function interrupt(typist: Typist): Promise<void> {
  if (typist.reading.state === "idle" && typist.reading.background === "subagent") {
    throw new PanewardError(
      "refused",
      "Only subagents are at work, and Codex has no key that stops them.",
      "Tell the agent to stop them, or stop the session.",
    );
  }
  const earlier = typist.logged.length;
  await typist.press(INTERRUPT.tmux);
  await typist.until(
    "the turn to end",
    () => typist.reading.state === "idle" || typist.logged.slice(earlier).some((fact) => fact.type === "turn_end"),
  );
}

/** Ctrl+C undoes whatever is in the way, grants nothing, and at last quits. */
export async function exit(typist: Typist, awaitsCommand: () => boolean): Promise<void> {
  // A command that is interrupted before it counts as a shell is killed, and its sandbox cannot clear up.
  await typist.within(SHELL_MS, () => typist.reading.state !== "working" || !awaitsCommand() || hasShells(typist));
  for (let press = 0; press < EXIT_PRESSES; press++) {
    const { state } = typist.reading;
    if (state === "idle" && readBox(typist.screen)?.draft === "") await stopShells(typist);
    await typist.press("C-c");
    await typist.within(EXIT_STEP_MS, () => typist.reading.state === "idle" && state !== "idle");
  }
}

/** If Codex quits while a command runs, its sandbox leaves empty folders in the project, `.git` among them. */
async function stopShells(typist: Typist): Promise<void> {
  if (hasShells(typist)) await runCommand(typist, composer, "/stop ", () => hasShells(typist) === false);
}

/** Null while there is no input box to tell by. */
function hasShells({ screen }: Typist): boolean | null {
  const box = readBox(screen);
  return box && hasBackgroundShell(box);
}

export function compact(typist: Typist): Promise<void> {
  const hasBegun = (): boolean =>
    typist.reading.state === "working" || typist.logged.some((fact) => fact.type === "turn_end");
  return runCommand(typist, composer, "/compact ", hasBegun);
}

/** Codex's own menus list only local branches and recent commits, so the target is given in words. */
export function review(typist: Typist, target: ReviewTarget): Promise<void> {
  const hasBegun = (): boolean => typist.logged.some((fact) => fact.type === "user" || fact.type === "turn_end");
  return runCommand(typist, composer, `/review ${briefFor(target)} `, hasBegun);
}

function briefFor(target: ReviewTarget): string {
  switch (target.kind) {
    case "branch":
      return `Review what has changed since this branch left ${target.base}: see \`git diff --merge-base ${target.base}\`.`;
    case "commit":
      return `Review the changes that commit ${target.sha} made.`;
    case "uncommitted":
      return "Review the uncommitted changes: staged, unstaged and untracked files.";
    case "custom":
      return target.instructions;
  }
}
