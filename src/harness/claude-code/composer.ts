import type { Typist } from "../../core/harness.ts";
import type { Composer } from "../shared/composer.ts";
import { findInputBox, hasStash, type ShownBox } from "./input-box.ts";
import { emptyField } from "./keys.ts";
import type { Log } from "./log.ts";
import { disarm } from "./message-text.ts";

const UNSTASH_MS = 2000;
/** Once a dialog has closed, Claude Code may bring the draft that was in its way back by itself. */
const RETURN_MS = 500;
const UNSTASH_TRIES = 3;

export function composerOf(log: Log): Composer {
  return {
    read(screen) {
      const box = findInputBox(screen);
      // A dialog that is held back takes over as soon as the box is empty, and never while it is not.
      return box && (box.draft || log.live?.status !== "waiting") ? box : null;
    },
    disarm,
    collapsed: /\[(Pasted\s+text|Image)\s+#\d+[^\]]*\]/g,
    asksAgain: (screen) => findInputBox(screen)?.remarks.includes("review your prompt") ?? false,
    clear: emptyBox,
    setAside: stashDraft,
    isQueued: (_, text) => log.transcript?.isQueued(text) ?? false,
  };
}

export function emptyBox(typist: Typist): Promise<void> {
  return emptyField(typist, () => {
    const box = findInputBox(typist.screen);
    return box ? box.draft === "" : typist.reading.state === "waiting";
  });
}

/** Claude Code brings the draft back after the next message. It has room for one, and would overwrite that. */
export async function stashDraft(typist: Typist): Promise<boolean> {
  const box = findInputBox(typist.screen);
  if (!box || box.draft === "!" || hasStash(box)) return false;
  return typist.pressIfShown(box.marker, "C-s");
}

/** Gives a stashed draft the time to come back by itself, so that it does not land among our words. */
export async function letStashSettle(typist: Typist): Promise<void> {
  const box = () => findInputBox(typist.screen);
  if (hasStash(box())) await typist.within(RETURN_MS, () => box()?.draft !== "");
}

/** Returns once the draft is back, or a dialog has opened and may have swallowed the key. */
export async function unstashDraft(typist: Typist): Promise<void> {
  const box = () => findInputBox(typist.screen);
  const over = () => typist.reading.state === "waiting" || box()?.draft;
  const stashed = () => (!over() && hasStash(box()) ? box() : null);
  await typist.within(UNSTASH_MS, () => over() || stashed());
  let shown: ShownBox | null | undefined = stashed();
  // A key that crosses the draft's own return stashes it again.
  for (let tries = 0; shown && tries < UNSTASH_TRIES; tries++) {
    await typist.pressIfShown(shown.marker, "C-s");
    await typist.within(UNSTASH_MS, over);
    shown = await typist.within(RETURN_MS, stashed);
  }
}
