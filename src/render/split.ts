import { cut } from "../core/text.ts";
import { fenced, stretchesOf } from "./fences.ts";

/** Splits Markdown into messages of at most `limit` characters, each with balanced fences. */
export function splitMarkdown(markdown: string, limit: number): string[] {
  if (markdown.length <= limit) return markdown.trim() ? [markdown] : [];
  const messages: string[] = [];
  for (const piece of stretchesOf(markdown).flatMap(({ lines, language }) =>
    piecesOf(lines.join("\n"), language, limit),
  )) {
    const last = messages.at(-1);
    if (last !== undefined && last.length + 1 + piece.length <= limit)
      messages[messages.length - 1] = `${last}\n${piece}`;
    else messages.push(piece);
  }
  return messages.filter((message) => message.trim());
}

function piecesOf(text: string, language: string | undefined, limit: number): string[] {
  const pieces: string[] = [];
  for (let rest = text; rest; ) {
    let room = limit;
    let head: string;
    let piece: string;
    do {
      head = firstPart(rest, room, language !== undefined);
      piece = language === undefined ? head : fenced(head, language);
      room = Math.max(room - (piece.length - limit), room >> 1);
    } while (piece.length > limit && room > 1);
    pieces.push(piece);
    rest = rest.slice(head.length).replace(/^\n/, "");
  }
  return pieces;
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
