import type { Reading } from "../../../core/harness.ts";
import type { Screen } from "../../../core/terminal.ts";
import type { Thread } from "../log/thread.ts";
import type { Approval } from "./approval.ts";
import { type Knowledge, readScreen } from "./reading.ts";

/** How long a screen that is known to be in passing is doubted. The watcher looks again just after that. */
const PASSING_MS = 1900;

export type Logged = Omit<Knowledge, "approval"> & Pick<Thread, "endedAt">;

/** Reads one screen after another, and sees through those that show only for a moment. */
export class Lookout {
  #last: Reading & { approval?: Approval } = { state: "starting", evidence: [] };
  #seenPlan: string | undefined;
  #size: string | undefined;
  #resizedAt = 0;
  /** Since when the screen has looked like a menu that no reader knows. */
  #strangeSince: number | undefined;

  look(screen: Screen, logged: Logged, now: number): Reading {
    const size = `${screen.width}x${screen.lines.length}`;
    if (size !== (this.#size ?? size)) this.#resizedAt = now;
    this.#size = size;

    const last = this.#last;
    const { approval, ...reading } = readScreen(screen, { ...logged, approval: last.approval });
    const doubt = (why: string): Reading => ({ state: "unknown", evidence: [...reading.evidence, why] });
    const { plan, endedAt } = logged;
    if (reading.state === "idle" && plan && plan.id !== this.#seenPlan && now < endedAt + PASSING_MS) {
      return doubt("The turn ended with a plan, whose dialog is about to open.");
    }
    const isReplaced = reading.state === "waiting" && last.state === "waiting" && reading.key !== last.key;
    if (isReplaced && now < this.#resizedAt + PASSING_MS) return doubt("The pane was resized, which crops a dialog.");
    if (isMenu(reading) && !isMenu(last) && last.state !== "starting") {
      this.#strangeSince ??= now;
      if (now < this.#strangeSince + PASSING_MS) return doubt("A half-drawn approval or reply can look like a menu.");
    }
    if (reading.state !== "unknown") this.#strangeSince = undefined;

    if (reading.state === "waiting" && reading.prompt.kind === "plan") this.#seenPlan = plan?.id;
    if (reading.state !== "unknown") this.#last = { ...reading, approval };
    return reading;
  }
}

function isMenu(reading: Reading): boolean {
  return reading.state === "waiting" && reading.prompt.kind === "dialog";
}
