const DIVIDER = "│";
const WIDE =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}\u3000-\u303f\uff01-\uff60]/gu;
const WIDTHLESS = /[\p{M}\p{Cf}]/gu;
/** A pane docks only in a wide window, and the marks in a quoted command stand further left. */
const LEAST_COLUMN = 40;

/**
 * Cuts off the pane, such as the diff, that Claude Code docks on the right. Its divider runs down to the last row,
 * which holds none of the agent's text, so no table or command can pass for one.
 */
export function withoutSidePane(lines: string[]): string[] {
  const column = lines.findLast((line) => line.trim())?.indexOf(DIVIDER, LEAST_COLUMN) ?? -1;
  if (column < 0) return lines;
  return lines.map((line) => {
    const lefts = [...line.matchAll(/│/g)].map(({ index }) => line.slice(0, index));
    const [left = line] = lefts.sort((a, b) => Math.abs(cells(a) - column) - Math.abs(cells(b) - column));
    return left.trimEnd();
  });
}

/** About how many columns a text takes. */
function cells(text: string): number {
  return [...text.replace(WIDE, "  ").replace(WIDTHLESS, "")].length;
}
