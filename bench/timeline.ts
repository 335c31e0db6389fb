import { EventEmitter, once } from "node:events";
import type { Readable } from "node:stream";

/** What one observer saw, and when. */
export class Timeline {
  readonly #entries: { at: number; text: string }[] = [];
  readonly #changes = new EventEmitter().setMaxListeners(0);

  static of(stream: Readable): Timeline {
    const timeline = new Timeline();
    stream.setEncoding("utf8").on("data", (text) => timeline.add(text));
    return timeline;
  }

  add(text: string, at = performance.now()): void {
    this.#entries.push({ at, text });
    this.#changes.emit("change");
  }

  /** The first entry from `since` on that holds every one of `texts`. */
  async first(texts: string[], since = 0): Promise<{ at: number; text: string }> {
    const signal = AbortSignal.timeout(60_000);
    for (let index = 0; ; index++) {
      while (index === this.#entries.length) await once(this.#changes, "change", { signal });
      const entry = this.#entries[index];
      if (entry.at >= since && texts.every((text) => entry.text.includes(text))) return entry;
    }
  }
}
