/** A palette index from 0 to 255, `#rrggbb`, or null for the terminal's default. */
export type Colour = number | string | null;

export interface Style {
  bold: boolean;
  dim: boolean;
  reverse: boolean;
  foreground: Colour;
  background: Colour;
}

export interface Run extends Style {
  text: string;
}

const PLAIN: Style = { bold: false, dim: false, reverse: false, foreground: null, background: null };

const SWITCHES: Record<number, Partial<Style>> = {
  0: PLAIN,
  1: { bold: true },
  2: { dim: true },
  7: { reverse: true },
  22: { bold: false, dim: false },
  27: { reverse: false },
  39: { foreground: null },
  49: { background: null },
};

/** All that `capture-pane -e` puts between text: SGR (captured), hyperlinks, and shifts to the line-drawing set. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal escapes are made of them
const ESCAPE = /\x1b\[([\d;:]*)m|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|[\x0e\x0f]/;

/**
 * Splits each row of `Screen.styled` into runs of one style. Pass the rows from the top, since a style carries over
 * from one to the next. A row's runs, joined, are its plain line, perhaps with trailing spaces.
 */
export function styledRows(styled: readonly string[]): Run[][] {
  let style = PLAIN;
  return styled.map((row) => {
    const runs: Run[] = [];
    // Splitting alternates text with the captured parameters.
    row.split(ESCAPE).forEach((piece: string | undefined, position) => {
      if (piece === undefined) return;
      if (position % 2 === 1) style = restyle(style, piece);
      else if (piece) append(runs, piece, style);
    });
    return runs;
  });
}

/** The style of the character at `index` of a row's text, as `String.indexOf` counts. */
export function styleAt(runs: readonly Run[], index: number): Style | undefined {
  let end = 0;
  for (const run of runs) {
    end += run.text.length;
    if (index < end) return index < 0 ? undefined : run;
  }
  return undefined;
}

export function textOf(runs: readonly Run[]): string {
  return runs.map((run) => run.text).join("");
}

function append(runs: Run[], text: string, style: Style): void {
  const last = runs.at(-1);
  const traits = Object.keys(PLAIN) as (keyof Style)[];
  if (last && traits.every((trait) => last[trait] === style[trait])) last.text += text;
  else runs.push({ ...style, text });
}

function restyle(before: Style, parameters: string): Style {
  const style = { ...before };
  // tmux writes colons only for kinds of underline, which become NaN here and match nothing.
  const codes = parameters.split(";").map(Number);
  for (let code = codes.shift(); code !== undefined; code = codes.shift()) {
    if (code === 38) style.foreground = takeColour(codes);
    else if (code === 48) style.background = takeColour(codes);
    else if (code === 58) takeColour(codes);
    else if (code >= 30 && code <= 37) style.foreground = code - 30;
    else if (code >= 40 && code <= 47) style.background = code - 40;
    else if (code >= 90 && code <= 97) style.foreground = code - 82;
    else if (code >= 100 && code <= 107) style.background = code - 92;
    else Object.assign(style, SWITCHES[code]);
  }
  return style;
}

/** Removes `5;index` or `2;red;green;blue` from the front of `codes`. */
function takeColour(codes: number[]): Colour {
  if (codes.shift() === 5) return codes.shift() ?? null;
  return `#${Buffer.from(codes.splice(0, 3)).toString("hex")}`;
}
