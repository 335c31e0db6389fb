export interface Word {
  text: string;
  /** Where it starts in a typed line. */
  at: number;
  /** Quotes make it text, whatever it looks like. */
  quoted: boolean;
}

const DOUBLE = /["“”„«]([^"“”„«»]*)["“”»](?=\s|$)/.source;
/** A single quote between two letters is an apostrophe. */
const SINGLE = /['‘’]((?:[^'‘’]|(?<=\w)['’](?=\w))*)['‘’](?=\s|$)/.source;
const WORD = new RegExp(`((?:--|[—–])[\\w-]+=)?(?:${DOUBLE}|${SINGLE})|\\S+`, "g");

/** Splits a chat line as a shell would, except that a quote which does not enclose a whole word is just a character. */
export function wordsOfLine(line: string): Word[] {
  return Array.from(line.matchAll(WORD), ({ 0: whole, 1: flag, 2: double, 3: single, index }) => {
    const inside = double ?? single;
    return {
      text: inside === undefined ? whole : (flag ?? "") + inside,
      at: index,
      quoted: inside !== undefined && !flag,
    };
  });
}

export function wordsOfArgv(argv: string[]): Word[] {
  return argv.map((text, at) => ({ text, at, quoted: false }));
}
