import { type Block, line } from "../core/document.ts";
import { counted, cut } from "../core/text.ts";

const MAX_CHARACTERS = 1500;
const MAX_LINES = 40;

/** The start of the text as code, then a count of what was left out. */
export function clippedCode(whole: string, language?: string): Block[] {
  const text = whole.trimEnd();
  const shown = cut(text, MAX_CHARACTERS).split("\n", MAX_LINES).join("\n");
  const blocks: Block[] = [{ kind: "code", text: shown, language }];
  if (shown.length === text.length) return blocks;
  const rest = text.slice(shown.length);
  const lines = rest.split("\n").length - 1;
  return [
    ...blocks,
    line(`… ${lines > 0 ? counted(lines, "more line") : counted(rest.length, "more character")}`, "muted"),
  ];
}
