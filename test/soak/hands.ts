import { setTimeout as sleep } from "node:timers/promises";
import { squash } from "../../src/core/typed-text.ts";
import { tokenIn } from "./judge.ts";
import type { Player } from "./player.ts";
import type { FaultKind } from "./tally.ts";

// What a person does who sits at the pane.

/** How long they wait for a key's effect before they press it again. */
const AGAIN_MS = 2500;

/** Strokes and pauses in milliseconds, in one tmux command so that a busy machine adds no pause of its own. */
function press({ job }: Player, ...strokes: (string[] | number)[]) {
  const pane = ["-t", job.stored.pane.id];
  // They leave copy mode first, or the keys would only scroll.
  const commands = strokes.map((stroke) =>
    Array.isArray(stroke)
      ? [";", "copy-mode", "-q", ...pane, ";", "send-keys", ...pane, ...stroke]
      : [";", "run-shell", "-d", String(stroke / 1000)],
  );
  return job.tmux("copy-mode", "-q", ...commands.flat());
}

export function see(player: Player, kind: FaultKind, text: string | RegExp) {
  return player.until(kind, `the pane to show ${text}`, async () => {
    const screen = await player.job.screen();
    // A text that wraps in OpenCode's input box has a bar before each row.
    if (typeof text === "string" ? squash(screen.replaceAll("┃", "")).includes(squash(text)) : text.test(screen))
      return true;
    await sleep(150);
  });
}

/** Just after typing or a redraw, a TUI may take a key for part of a paste, or ignore it. */
export async function pressUntil(player: Player, key: string, kind: FaultKind, what: string, done: () => unknown) {
  let pressedAt = 0;
  player.mischief.stir();
  await player.until(kind, what, async () => {
    if (done()) return true;
    if (Date.now() < pressedAt + AGAIN_MS) return false;
    player.note(`presses ${key}`);
    await press(player, [key]);
    pressedAt = Date.now();
  });
}

/** Resolves once a draft's first word shows. `typing` goes on with the rest, a word at a time. */
export async function beginDraft(player: Player) {
  const draft = `${player.author.line(8, 0)} ok`;
  player.tally.add("drafted");
  player.note(`types ${draft}`);
  player.judge.draft = draft;
  const typing = press(player, ...draft.split(/(?= )/).flatMap((word) => [["-l", word], player.dice.between(20, 300)]));
  await see(player, "draft", tokenIn(draft));
  return { draft, typing };
}

/** The draft must be back in the box, and reach the model whole once its writer sends it. */
export async function sendDraft(player: Player, draft: string) {
  await see(player, "draft", draft);
  player.judge.draft = undefined;
  player.judge.expect(draft);
  const reply = player.reply();
  player.script(reply);
  await pressUntil(player, "Enter", "draft", "the draft to be sent", () => player.played(reply));
  await player.until("stuck", "the reply to the draft", () =>
    player.job.events("assistant").some(({ text }) => text.includes(tokenIn(reply.text))),
  );
  await player.rest();
}
