import { LONGEST_TIMER_MS } from "../core/time.ts";

/** A timer that keeps the earliest of the times it is given. */
export class Alarm {
  readonly #ring: () => void;
  #timer: NodeJS.Timeout | undefined;
  #at = Number.POSITIVE_INFINITY;

  constructor(ring: () => void) {
    this.#ring = ring;
  }

  ringBy(at: number | undefined): void {
    if (at === undefined || at >= this.#at) return;
    this.cancel();
    this.#at = at;
    this.#timer = setTimeout(
      () => {
        this.cancel();
        this.#ring();
      },
      Math.min(Math.max(0, at - Date.now()), LONGEST_TIMER_MS),
    );
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#at = Number.POSITIVE_INFINITY;
  }
}
