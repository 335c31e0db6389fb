import type { Reading } from "../../core/harness.ts";
import type { Screen } from "../../core/terminal.ts";
import { type Knowledge, LOG_LAG_MS, readMoment, type Source } from "./reading.ts";

type Waiting = Extract<Reading, { state: "waiting" }>;

/**
 * Reads one screen after another. Claude Code draws first and writes later, and on a slow disk its live state may still
 * tell of the dialog before. So the time that its files get to catch up also counts from what was seen here.
 */
export class Lookout {
  #asked: Knowledge["asked"];
  /** Since when something has been up that the looks could not name. */
  #unsureSince: number | undefined;
  /** The prompt that is up, as it was announced, and how it was last read. */
  #up: (Source & { announced: Waiting; key: string }) | undefined;

  look(screen: Screen, known: Omit<Knowledge, "asked">): Reading {
    const { unlogged, words, ...reading } = readMoment(screen, { ...known, asked: this.#asked });
    const unsureSince = this.#unsureSince ?? known.now;
    const standing = reading.state === "waiting" ? this.#standingFor(reading.key, words) : undefined;
    const isNew = reading.state === "waiting" && !standing && reading.key !== this.#up?.key;
    if (reading.state === "unknown" || (unlogged && isNew && known.now < unsureSince + LOG_LAG_MS)) {
      this.#unsureSince = unsureSince;
      return { state: "unknown", evidence: reading.evidence };
    }
    this.#unsureSince = reading.state === "working" && known.live?.status === "waiting" ? unsureSince : undefined;
    if (reading.state !== "waiting") {
      this.#up = undefined;
      return reading;
    }
    this.#asked = { key: reading.key, prompt: reading.prompt, during: known.live?.statusUpdatedAt };
    const announced = standing ?? reading;
    this.#up = { announced, key: reading.key, unlogged, words };
    return { ...announced, evidence: reading.evidence };
  }

  /** A permission that was announced whole from the screen stays the same prompt when the files catch up with it. */
  #standingFor(key: string, words: string | undefined): Waiting | undefined {
    const up = this.#up;
    if (!up) return undefined;
    const isSame = key === up.key ? key !== up.announced.key : up.unlogged && words && words === up.words;
    return isSame ? up.announced : undefined;
  }
}
