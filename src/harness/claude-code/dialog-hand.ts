import type { Typist } from "../../core/harness.ts";
import { inert } from "../../core/typed-text.ts";
import { type Dialog, type Row, readDialog } from "./dialog.ts";
import { findInputBox } from "./input-box.ts";
import { emptyField, refusal } from "./keys.ts";
import { withoutSidePane } from "./side-pane.ts";

const SLOW_PASTE_MS = 60_000;
const KEY_LOST_MS = 2000;
export const REDRAW_MS = 1500;

/** A dialog drops the keys that reach it just after a resize. */
export class KeyLost extends Error {}

/** Works the dialog of one prompt, and presses nothing once another has taken its place. */
export class DialogHand {
  readonly typist: Typist;
  readonly #key: string;
  readonly #hearsAt: () => number;
  /** What `hearsAt` was at the last key. It moves on when the window is resized. */
  #pressedUnder: number | undefined;

  /** `hearsAt` gives the time from which the dialog takes keys. */
  constructor(typist: Typist, key: string, hearsAt: () => number) {
    this.typist = typist;
    this.#key = key;
    this.#hearsAt = hearsAt;
  }

  /** Undefined while it is half-drawn, held back or gone. */
  get dialog(): Dialog | undefined {
    const { reading, screen } = this.typist;
    const shown = reading.state === "waiting" && reading.key === this.#key && !findInputBox(screen);
    return shown ? readDialog(screen.lines) : undefined;
  }

  get closed(): boolean {
    const { reading } = this.typist;
    return reading.state === "waiting" ? reading.key !== this.#key : reading.state !== "unknown";
  }

  /** Waits for something to be true of the dialog while it takes keys. */
  async until<T>(
    what: string,
    check: (dialog: Dialog) => T,
    timeoutMs?: number,
  ): Promise<NonNullable<Exclude<T, false>>> {
    const replaced = () => this.typist.reading.state === "idle" || this.#otherPrompt();
    const found = () => this.dialog && check(this.dialog);
    const deaf = () => Date.now() < this.#hearsAt();
    for (;;) {
      await this.#effect(what, () => found() || replaced(), timeoutMs);
      // A half-drawn dialog can read as another for a moment.
      if (!(await this.typist.within(REDRAW_MS, () => !replaced()))) {
        throw refusal("The prompt was closed in the pane before this answer was given.");
      }
      // Just after a resize, the screen is tmux's cropping of the old one, and keys are dropped.
      const result = !deaf() && found();
      if (result) return result as NonNullable<Exclude<T, false>>;
      await this.typist.within(this.#hearsAt() - Date.now(), () => !deaf());
    }
  }

  /** Waits for the dialog to close, or for `instead`. */
  closing(instead = (): unknown => false): Promise<void> {
    return this.#effect("the dialog to close", () => this.closed || instead());
  }

  /** Presses a key only if tmux still sees the row that has the focus, or else the hint. */
  async press(key: string): Promise<void> {
    for (;;) {
      const marker = await this.until("the dialog", (dialog) => this.#marker(dialog));
      this.#pressedUnder = this.#hearsAt();
      if (await this.typist.pressIfShown(marker, key)) return;
      await this.typist.until("the dialog to be redrawn", () => !this.dialog || this.#marker(this.dialog) !== marker);
    }
  }

  /** One row at a time. A key is never pressed again, since a late one would move the focus off the row. */
  async focus(number: number, focusOf: (dialog: Dialog) => number | undefined = focusedNumber): Promise<void> {
    let at = await this.until("a row to have the focus", focusOf);
    while (at !== number) {
      await this.press(at < number ? "Down" : "Up");
      at = await this.until("the focus to move", (dialog) => focusOf(dialog) !== at && focusOf(dialog));
    }
  }

  async choose(row: Row): Promise<void> {
    await this.focus(row.number);
    await this.press("Enter");
  }

  /** Replaces what is in the focused row's text field. `isEmpty` knows the field's placeholder. */
  async fill(text: string, isEmpty: (dialog: Dialog) => boolean): Promise<void> {
    await this.until("the dialog", (dialog) => dialog);
    this.#pressedUnder = this.#hearsAt();
    await emptyField(this.typist, () => !this.dialog || isEmpty(this.dialog));
    // After a backslash, Enter would begin a new line.
    const words = inert(text).trim().replace(/\\$/, "\\ ");
    if (!words) return;
    const marker = await this.until("the text field to empty", (dialog) => isEmpty(dialog) && this.#marker(dialog));
    if (!(await this.typist.pasteIfShown(marker, words)))
      throw refusal("The dialog changed before the text was typed.");
    await this.until("the text to show in the dialog", (dialog) => !isEmpty(dialog), SLOW_PASTE_MS);
  }

  async #effect(what: string, seen: () => unknown, timeoutMs?: number): Promise<void> {
    const resized = () => this.dialog && this.#pressedUnder !== undefined && this.#pressedUnder !== this.#hearsAt();
    await this.typist.until(what, () => seen() || resized(), timeoutMs);
    if (await this.typist.within(KEY_LOST_MS, seen)) return;
    this.#pressedUnder = undefined;
    throw new KeyLost(`The pane was resized while the answer was typed, and ${what} was not seen.`);
  }

  #otherPrompt(): boolean {
    const { reading } = this.typist;
    return reading.state === "waiting" && reading.key !== this.#key;
  }

  #marker({ focusLine }: Dialog): string | undefined {
    const lastLine = withoutSidePane(this.typist.screen.lines).findLast((line) => line.trim());
    // Beyond ASCII, tmux and the program may disagree on what a row holds.
    const plain = /❯[ -~]*/.exec(focusLine ?? "")?.[0];
    return (plain ?? lastLine)?.trim();
  }
}

/** A long text pushes its own row out of sight, and a text field is always the last row. */
function focusedNumber({ rows }: Dialog): number {
  return rows.find(({ focused }) => focused)?.number ?? Number.MAX_SAFE_INTEGER;
}
