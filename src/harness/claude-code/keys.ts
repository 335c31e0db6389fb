import { PanewardError } from "../../core/errors.ts";
import type { Typist } from "../../core/harness.ts";

/** Each key deletes a line or a line end, and does nothing once the field is empty. A longer burst is read as text. */
const DELETIONS: string[] = [...Array(8).fill("C-u"), ...Array(8).fill("C-k")];

export function refusal(message: string): PanewardError {
  return new PanewardError("refused", message, "Look at the pane with `acc screen`, or attach to it.");
}

/** Empties the text field that has the focus. Ctrl+C would do it in one key, but can also interrupt or exit. */
export async function emptyField(typist: Typist, isEmpty: () => boolean): Promise<void> {
  while (!isEmpty()) {
    const before = typist.screen.lines.join("\n");
    await typist.press(...DELETIONS);
    await typist.until("the text to be deleted", () => isEmpty() || typist.screen.lines.join("\n") !== before);
  }
}
