import { cut } from "../core/text.ts";
import { fenced, stretchesOf } from "./fences.ts";

/** Splits Markdown into messages of at most `limit` characters, each with balanced fences. */
export function splitMarkdown(markdown: string, limit: number): string[] {
  if (markdown.length <= limit) return markdown.trim() ? [markdown] : [];
  const messages = [""];
  for (const { lines, language } of stretchesOf(markdown)) {
    const text = lines.join("\n");
    const last = messages.pop() ?? "";
    const room = limit - last.length - 1;
    const size = wrapped(text, language).length;
    // What would fit a message of its own is not cut in two.
    const joins = last !== "" && (size <= room || (size > limit && room >= limit / 2));
    const [first = "", ...rest] = piecesOf(text, language, joins ? room : limit, limit);
    messages.push(...(joins ? [`${last}\n${first}`] : [last, first]), ...rest);
  }
  return messages.filter((message) => message.trim());
}

function piecesOf(text: string, language: string | undefined, firstLimit: number, laterLimit: number): string[] {
  const pieces: string[] = [];
  let rest = text;
  do {
    const limit = pieces.length === 0 ? firstLimit : laterLimit;
    let room = limit;
    let head: string;
    let excess: number;
    // How long a fence must be is known only once the text inside it is.
    do {
      head = firstPart(rest, room, language !== undefined);
      excess = wrapped(head, language).length - limit;
      room = Math.max(room - excess, room >> 1);
    } while (excess > 0 && room > 1);
    pieces.push(wrapped(head, language));
    rest = rest.slice(head.length).replace(/^\n/, "");
  } while (rest);
  return pieces;
}

function wrapped(text: string, language: string | undefined): string {
  return language === undefined ? text : fenced(text, language);
}

/** Ends at a paragraph, a line or a word, whichever first leaves the part at least half full. */
function firstPart(text: string, room: number, isCode: boolean): string {
  if (text.length <= room) return text;
  const window = cut(text, room);
  for (const boundary of ["\n\n", "\n", " "]) {
    const at = window.lastIndexOf(boundary);
    if (at <= room / 2) continue;
    const part = window.slice(0, boundary === " " ? at + 1 : at);
    return isCode ? part : beforeOpenMarkup(part);
  }
  return isCode ? window : beforeOpenMarkup(window);
}

/** A cut inside a code span or after a backslash would set free the text that they hold down. */
function beforeOpenMarkup(part: string): string {
  let end = part.length;
  for (const { 0: found, index } of part.matchAll(/\\.|`[^`\n]*`|`[^`\n]*$|\\$/g)) {
    const open = found === "\\" || (found.startsWith("`") && found.lastIndexOf("`") === 0);
    if (open && index > 0) end = index;
  }
  return part.slice(0, end);
}
