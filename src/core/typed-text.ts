/** A message with fewer letters, such as "ok", may stand inside other words by chance. */
const UNMISTAKABLE = 30;

/** Undoes what a phone's keyboard does to quotes, dashes and spaces. For syntax, never for a message's own words. */
export function straighten(text: string): string {
  return text
    .replace(/[“”„«»]/g, '"')
    .replace(/[‘’‚]/g, "'")
    .replace(/[\u00a0\u202f]/g, " ")
    .replace(/(^|\s)[—–](?=[a-z])/gi, "$1--");
}

/** Text that a terminal shows and never obeys: LF line ends, and no control or zero-width character. */
export function inert(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/\p{Cc}/gu, (control) => (control === "\n" || control === "\t" ? control : control === "\x1b" ? "␛" : ""))
    .replace(/[\u200b\u2060\ufeff]/g, "");
}

/** For comparing text across a TUI, which rewraps it and changes its white space. */
export function squash(text: string): string {
  return text.replace(/\s+/g, "");
}

/** Letters, digits and punctuation: all that survives a TUI's wrapping and a terminal's idea of emoji. */
export function gist(text: string): string {
  return text.normalize("NFC").replace(/[^\p{L}\p{N}\p{P}]+/gu, "");
}

/** Whether a text that a harness logged is the message `sent`, alone or joined with others. */
export function holdsMessage(logged: string, sent: string): boolean {
  const [all, words] = [gist(logged), gist(sent)];
  if (all === words) return true;
  if (!words || !all.includes(words)) return false;
  return words.length >= UNMISTAKABLE || gistByLine(logged).includes(gistByLine(sent));
}

function gistByLine(text: string): string {
  return `\n${text
    .split(/[\r\n]/)
    .map(gist)
    .filter(Boolean)
    .join("\n")}\n`;
}
