import { PanewardError } from "../../../core/errors.ts";
import type { Typist } from "../../../core/harness.ts";

const ATTEMPTS = 5;
const REDRAW_MS = 300;

export class ScreenChanged extends PanewardError {
  constructor() {
    super("refused", "The screen changed before the answer was complete.");
  }
}

/** Presses keys that are meant for the screen that shows `marker`, and for no other. */
export async function pressAt(typist: Typist, marker: string, ...keys: string[]): Promise<void> {
  if (!(await typist.pressIfShown(marker, ...keys))) throw new ScreenChanged();
}

/** A resize wraps a marker anew. Nothing was pressed then, so `work` starts over while its prompt is still up. */
export async function throughRedraws(typist: Typist, work: () => Promise<void>): Promise<void> {
  const closed = closing(typist);
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof ScreenChanged) || attempt === ATTEMPTS) throw error;
      await typist.within(REDRAW_MS, closed);
      await typist.until("the dialog to be redrawn", () => typist.reading.state !== "unknown");
      if (closed()) throw error;
    }
  }
}

/** Moves a list's focus, one seen step at a time. Undefined stands for no focus. */
export async function moveFocus(
  typist: Typist,
  marker: () => string,
  focus: () => number | undefined,
  target: number,
): Promise<void> {
  for (let from = focus(); from !== target; ) {
    await pressAt(typist, marker(), from !== undefined && from > target ? "Up" : "Down");
    from = await typist.until("the focus to move", () => focus() !== from && focus());
  }
}

/** Gives a check that holds once the prompt that is up now has gone. */
export function closing(typist: Typist): () => boolean {
  const asked = typist.reading.state === "waiting" ? typist.reading.key : null;
  return () => {
    const { reading } = typist;
    return reading.state === "waiting" ? reading.key !== asked : reading.state !== "unknown";
  };
}
