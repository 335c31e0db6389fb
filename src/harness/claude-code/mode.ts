import type { Typist } from "../../core/harness.ts";
import type { Screen } from "../../core/terminal.ts";
import { PROMPT_GLYPH } from "./input-box.ts";

/** The first frame says a bare "auto mode on" even where there is none. */
const FOOTER = /^ +[⏸⏵]+ (?!auto mode on$)(.+?) on\b/;
/** The footer is drawn with the input box, unless a passing hint has its place. */
const FOOTER_MS = 3000;

/** Claude Code starts in manual mode, without a word, where the model or the account has no auto mode. */
export async function acceptEditsIfManual(typist: Typist): Promise<boolean> {
  const mode = () => modeIn(typist.screen);
  if ((await typist.within(FOOTER_MS, mode)) !== "manual mode") return false;
  if (!(await typist.pressIfShown(PROMPT_GLYPH, "BTab"))) return false;
  await typist.until("edits to be accepted", () => mode() === "accept edits");
  return true;
}

function modeIn({ lines }: Screen): string | undefined {
  const footer = lines.slice(lines.findLastIndex((line) => line.startsWith("──")) + 1);
  return footer.map((line) => FOOTER.exec(line)?.[1]).find(Boolean);
}
