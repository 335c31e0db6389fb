import type { Reading } from "../core/harness.ts";
import type { Screen } from "../core/terminal.ts";

/** How long a screen that no reader knows must stand still to count as a dialog and not a redraw. */
export const UNKNOWN_STILL_MS = 2000;
/** The same, for one that keeps moving. */
const UNKNOWN_MOVING_MS = 15_000;
const START_MS = 90_000;
export const UNKNOWN_KEY = "unknown screen";

/** One look at the pane, and how long it has looked so. */
export interface Sight {
  screen: Screen;
  text: string;
  reading: Reading;
  /** The driver's own verdict, before an unknown screen is made a dialog. */
  verdict: Reading["state"];
  verdictSince: number;
  textSince: number;
  /** When the reading will change although the screen does not. */
  expiresAt?: number;
}

/** Adds time to a reading: a screen that stays unknown, or never gets past starting, is put to a person. */
export function nextSight(previous: Sight | null, screen: Screen, reading: Reading, now: number): Sight {
  const text = screen.lines.join("\n");
  const verdict = reading.state;
  const verdictSince = previous?.verdict === verdict ? previous.verdictSince : now;
  const textSince = previous?.text === text ? previous.textSince : now;
  const sight = { screen, text, reading, verdict, verdictSince, textSince };
  if (verdict !== "unknown" && verdict !== "starting") return sight;

  const expiresAt =
    verdict === "starting"
      ? verdictSince + START_MS
      : Math.min(Math.max(verdictSince, textSince) + UNKNOWN_STILL_MS, verdictSince + UNKNOWN_MOVING_MS);
  if (now < expiresAt) return { ...sight, expiresAt };
  const shown = text.replace(/\n{3,}/g, "\n\n").trim() || "The pane is blank.";
  return {
    ...sight,
    reading: {
      state: "waiting",
      key: UNKNOWN_KEY,
      prompt: { kind: "dialog", text: shown, options: [] },
      evidence: [verdict === "starting" ? "The program has not come up." : "No reader knows this screen."],
    },
  };
}
