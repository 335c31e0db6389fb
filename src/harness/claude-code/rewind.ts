import type { Typist } from "../../core/harness.ts";
import { type Composer, runCommand } from "../shared/composer.ts";
import { emptyBox } from "./composer.ts";
import { readDialog } from "./dialog.ts";
import { findInputBox, hasStash } from "./input-box.ts";
import { refusal } from "./keys.ts";
import { isSlashCommand } from "./message-text.ts";
import { withoutSidePane } from "./side-pane.ts";

const CURRENT = "(current)";
const RESTORE = "Restore conversation";

/** Takes back the last messages through Claude Code's own list of them. Files stay as they are. */
export async function rewind(typist: Typist, composer: Composer, turns: number): Promise<void> {
  const box = () => findInputBox(typist.screen);
  const lines = () => withoutSidePane(typist.screen.lines);
  const dialog = () => (box() ? undefined : readDialog(typist.screen.lines));
  const focused = () => dialog()?.focusLine?.replace(/^ *❯ +/, "");
  const empty = () => !!dialog()?.hint && dialog()?.body.some((line) => /Nothing to rewind/.test(line));
  if (box()?.draft || hasStash(box())) {
    throw refusal("Someone's draft is in the pane's input box, and a rewind would overwrite it.");
  }

  await runCommand(typist, composer, "/rewind ", () => focused() === CURRENT || empty());
  for (let passed = 0; passed < turns; ) {
    if (empty() || isFirstMessage(lines())) {
      await typist.press("Escape");
      await typist.until("the list of messages to close", box);
      throw refusal(`Claude Code can take back ${passed} of this conversation's turns, not ${turns}.`);
    }
    const before = listed(lines());
    await typist.press("Up");
    const message = await typist.until("the focus to move", () => listed(lines()) !== before && focused());
    if (!isSlashCommand(message)) passed++;
  }

  await typist.press("Enter");
  const restore = () => dialog()?.rows.find(({ label }) => label === RESTORE);
  await typist.until("the ways to rewind", () => dialog()?.hint.includes("go back"));
  await typist.pressIfShown(RESTORE, String((await typist.until(`"${RESTORE}" to be offered`, restore)).number));
  await typist.until("the conversation to be rewound", () => box()?.draft);
  await emptyBox(typist);
}

/** Where the focus is in the list. Messages may be alike, and their descriptions come in late. */
function listed(lines: string[]): string {
  const focus = lines.findLastIndex((line) => /^ {1,3}❯ /.test(line));
  return `${focus} ${lines[focus]} ${lines.filter((line) => /^\s*[↑↓] \d+ more/.test(line))}`;
}

function isFirstMessage(lines: string[]): boolean {
  const focus = lines.findLastIndex((line) => /^ {1,3}❯ /.test(line));
  const above = lines.slice(0, focus).findLast((line) => line.trim()) ?? "";
  return !/^ {4}/.test(above);
}
