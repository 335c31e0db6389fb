/** Nothing invisible keeps a command from running, and a model reads past a quotation mark. */
const GUARD = "> ";
const INVISIBLE = /[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;
/** `/name` runs or is swallowed, while a path such as `/etc/hosts` is sent. */
const SLASH_COMMAND = /^\/[^\s/]*(\s|$)/;
const EXIT_WORD = /^(exit|quit|:w?q!?)$/i;

/** Up to two line ends and 500 characters, ending at a space where there is one. More would collapse. */
const PIECE = /(?:[^\n]{0,160}\n){1,2}|[^\n]{1,500}(?:\n|$)|[^\n]{1,499} |[^\n]{1,500}/gu;
/** A paste that ends in a picture's name would attach it and lose the name. */
const INSIDE_PICTURE_NAME = /(?<=\.(?:pn|jp|jpe|gi|web))(?=[gfp]\b)/i;
/** Pieces must fit one read of the terminal: a paste marker that is cut in two arrives as text. */
const PIECEMEAL_BYTES = 3500;
const PASTE_MARKER_BYTES = 12;

export function isSlashCommand(text: string): boolean {
  return SLASH_COMMAND.test(text);
}

/**
 * The pastes that make Enter send `text` as it is. Small ones reach the model as the user's own words, and
 * one large one inside a `pasted_content` tag.
 */
export function disarm(text: string): string[] {
  const lead = wouldRun(text) ? GUARD : visible(text).startsWith("!") ? " " : "";
  // The last space keeps Enter from completing an emoji or a file name, and from reading a backslash as a line break.
  const safe = `${lead}${text} `;
  if (safe.length > PIECEMEAL_BYTES) return [safe];
  const pieces = safe.split(INSIDE_PICTURE_NAME).flatMap((part) => part.match(PIECE) ?? []);
  return Buffer.byteLength(safe) + pieces.length * PASTE_MARKER_BYTES > PIECEMEAL_BYTES ? [safe] : pieces;
}

/** A logged message without the guard that `disarm` put before it. */
export function unguard(logged: string): string {
  const rest = logged.slice(GUARD.length);
  return logged.startsWith(GUARD) && wouldRun(rest) ? rest : logged;
}

function wouldRun(text: string): boolean {
  const words = visible(text);
  return isSlashCommand(words) || EXIT_WORD.test(words);
}

function visible(text: string): string {
  return text.replace(INVISIBLE, "").trim();
}
