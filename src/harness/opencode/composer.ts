import type { Typist } from "../../core/harness.ts";
import { gist } from "../../core/typed-text.ts";
import type { Composer } from "../shared/composer.ts";
import { KEYS, type View } from "./link.ts";
import { openBox } from "./reading.ts";

/** How long the TUI is given to draw what has already happened. */
export const REDRAW_MS = 1500;

const QUITS = /^(exit|quit|:q)$/;
/** A paste that is only paths of such files attaches them in place of the text. */
const ATTACHES = /\.(avif|gif|jpe?g|pdf|png|svg|webp)['"]?$/i;
const LONGEST_PATH_LIST = 4096;
/** Never a whole file name, and too short to be folded. */
const HARMLESS_PIECE = /[^.\n]{1,100}[.\n]?|[.\n]/gu;

export interface Hands {
  view(): View | undefined;
  queued(): string[];
  /** Runs one of the TUI's commands, whatever key the user has given it. */
  dispatch(typist: Typist, command: string): Promise<void>;
}

export function composerOf({ view, queued, dispatch }: Hands): Composer {
  return {
    submitKey: KEYS.submit.tmux,
    collapsed: /\[Pasted\s+~\d+\s+lines\]/g,
    disarm,
    read: (screen) => openBox(screen, view()),
    clear: (typist) => dispatch(typist, "prompt.clear"),
    setAside: (typist) => dispatch(typist, "prompt.stash").then(() => true),
    async restore(typist) {
      if (openBox(typist.screen, view())?.draft !== "") return;
      await dispatch(typist, "prompt.stash.pop");
      // The next message must not take the box for empty.
      await typist.within(REDRAW_MS, () => openBox(typist.screen, view())?.draft !== "");
    },
    isQueued: (_, text) => queued().some((waiting) => gist(waiting) === gist(text)),
  };
}

function disarm(text: string): string[] {
  const words = text.trim();
  // Spaces do not disarm these; a zero-width one does.
  if (QUITS.test(words)) return [`${words}\u200b`];
  // A long paste is trimmed, so what must stand before it goes first.
  const lead = text.slice(0, text.indexOf(words)) || (words.startsWith("/") ? " " : "");
  const pieces = ATTACHES.test(words) && words.length <= LONGEST_PATH_LIST ? words.match(HARMLESS_PIECE) : null;
  return [lead, ...(pieces ?? [words])].filter(Boolean);
}
