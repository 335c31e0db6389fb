import type { Typist } from "../../../core/harness.ts";
import { gist } from "../../../core/typed-text.ts";
import type { Composer, InputBox } from "../../shared/composer.ts";
import { SUBMIT } from "../keys.ts";
import { hasQueue, readBox } from "../screen/box.ts";

/** Codex attaches a paste that is the path of a picture, in place of its text. */
const PICTURE = /\.(png|jpe?g|gif|webp)["']?\s*$/i;
const COMMAND = /^\s*[/!]/;
/** What can lie above a draft in the history: paneward's message, and pastes that it had to clear. */
const HISTORY_DEPTH = 5;
const RECALL_MS = 2000;

export const composer = {
  read: readBox,
  submitKey: SUBMIT.tmux,
  collapsed: /\[Pasted\s+Content\s+\d+\s+chars\](\s+#\d+)?/g,

  /** A first space keeps `/` and `!` literal, and the last closes a completion. Codex trims both. */
  disarm(text) {
    const cut = text.search(PICTURE) + 1;
    const pieces = cut > 0 ? [text.slice(0, cut), `${text.slice(cut)} `] : [`${text} `];
    // A space inside a paste that is folded guards nothing.
    return COMMAND.test(text) ? [" ", ...pieces] : pieces;
  },

  clear: putAway,
  setAside: putAway,

  /** The history keeps a draft whole, with the long pastes that the screen only names. */
  async restore(typist, draft) {
    const shown = (): string | undefined => readBox(typist.screen)?.draft;
    for (let step = 0; step < HISTORY_DEPTH; step++) {
      const box = readBox(typist.screen);
      if (!box || (box.draft !== "" && gist(draft) === gist(box.draft))) return;
      if (!(await typist.pressIfShown(box.marker, "Up"))) return;
      const recalled = await typist.within(RECALL_MS, () => ![undefined, box.draft].includes(shown()));
      // In words that someone has typed since, Up has only moved their cursor.
      if (!recalled && box.draft !== "") return void (await typist.pressIfShown(box.marker, "C-e"));
    }
  },

  isQueued(typist) {
    const box = readBox(typist.screen);
    return box !== null && hasQueue(box);
  },
} satisfies Composer;

/** Ctrl+C moves a draft to the history. In an empty box it would quit, so the draft must still be there. */
function putAway(typist: Typist, box: InputBox): Promise<boolean> {
  return typist.pressIfShown(box.marker, "C-c");
}

export async function emptyBox(typist: Typist): Promise<void> {
  const box = await typist.until("the input box", () => readBox(typist.screen));
  if (box.draft === "") return;
  await putAway(typist, box);
  await typist.until("the input box to empty", () => readBox(typist.screen)?.draft === "");
}

/** For work that opens menus, behind which a draft could not be brought back. */
export async function withDraftAside(typist: Typist, work: () => Promise<void>): Promise<void> {
  const { draft } = await typist.until("the input box", () => readBox(typist.screen));
  await emptyBox(typist);
  try {
    await work();
  } finally {
    if (draft && (await typist.within(RECALL_MS, () => readBox(typist.screen)))) await composer.restore(typist, draft);
  }
}
