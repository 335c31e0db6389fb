import type { Block } from "../core/document.ts";
import { oneLine } from "../core/text.ts";
import { fenced, stretchesOf } from "./fences.ts";
import { visible } from "./visible.ts";

export interface MarkdownOptions {
  /** What an action's command starts with. */
  command?: string;
}

/** The word joiner: invisible, yet enough to keep a pattern from matching. */
const BREAK = "\u2060";

/** What OpenClaw obeys or strips in outgoing text before it reads any Markdown. `MEDIA:` attaches a local file. */
const DIRECTIVE =
  /MEDIA(?=\s*:)|NO_(?=REPLY)|HEARTBEAT(?=_OK)|\[(?=\[[\s/]*(?:reply_to|audio_as|tts|react))|<(?=<<[A-Z]|[\s/]*(?:antml|think|thought|reasoning|final\b|tool_|function|invoke|relevant|system-))/gi;

/** CommonMark for a chat or a model, in which no text can add a link, an image, HTML or a mention. */
export function toMarkdown(blocks: Block[], { command = "/acc" }: MarkdownOptions = {}): string {
  const standsApart = (block: Block | undefined): boolean => block?.kind === "prose" || block?.kind === "actions";
  return blocks
    .map((block, index) => {
      const gap = index === 0 ? "" : standsApart(block) || standsApart(blocks[index - 1]) ? "\n\n" : "\n";
      return gap + markdownOf(block, command);
    })
    .join("");
}

function markdownOf(block: Block, command: string): string {
  switch (block.kind) {
    case "line": {
      if (block.tone === "heading" || block.tone === "attention") {
        return plain(block.text).replace(/^.*\S.*$/gm, (row) => `**${row.trim()}**`);
      }
      // A hint names the shell's command. In a code span, a phone copies it with a tap.
      const hint = /(?<=: )(?:acc|npm) [a-z][^`|\n]{1,300}$/.exec(block.text);
      if (!hint) return plain(block.text);
      return plain(block.text.slice(0, hint.index)) + span(hint[0].replace(/^acc/, () => command));
    }
    case "prose":
      return stretchesOf(visible(block.text).trim())
        .map(({ lines, language }) =>
          language === undefined ? lines.map(proseLine).join("\n") : code(lines.join("\n"), language),
        )
        .join("\n");
    case "code":
      return code(visible(block.text), block.language);
    case "fields":
      return block.rows.map(([label, value]) => `**${plain(`${oneLine(label)}:`)}** ${plain(value)}`).join("\n");
    case "table":
      // A phone is too narrow for columns.
      return block.rows
        .map(([first = "", ...rest]) => {
          const cells = rest.flatMap((cell, at) =>
            cell ? [`${block.head[at + 1]?.toLowerCase()}: ${oneLine(cell)}`] : [],
          );
          return [`**${plain(oneLine(first))}**`, ...cells.map(plain)].join(" · ");
        })
        .join("\n");
    case "actions":
      return block.actions
        .map(
          (action) =>
            `${plain(`${oneLine(action.label)}:`)} ${"url" in action ? plain(action.url) : span(`${command} ${action.typed}`)}`,
        )
        .join("\n");
  }
}

function code(text: string, language?: string): string {
  return fenced(withoutMassMentions(withoutDirectives(text)), language);
}

function span(text: string): string {
  return `\`${withoutMassMentions(withoutDirectives(visible(text))).replace(/[`\n]/g, " ")}\``;
}

/** Text with no Markdown meaning. An underscore inside a word has none, so names and addresses stay readable. */
function plain(text: string): string {
  return withoutTagsOrMentions(withoutDirectives(visible(text)))
    .replace(/[\\`*~|<]|&(?=#?\w+;)|(?<![\p{L}\d])_|_(?![\p{L}\d])|(?<=\])[(:]/gu, "\\$&")
    .replace(/^[ \t]+/gm, (indent) => "\u00a0".repeat(indent.length))
    .replace(/^[#>=+-]/gm, "\\$&")
    .replace(/^(\d+)([.)])(?=\s|$)/gm, "$1\\$2");
}

/** Keeps emphasis, lists, headings and code. A link shows its address, and HTML shows as text. */
function proseLine(row: string): string {
  // Only the simplest spans are kept, and every other backtick is escaped, so no reader can pair them differently.
  return withoutDirectives(row)
    .split(/((?<![`\\])`[^`|]{1,500}`(?!`))/)
    .map((piece, index) =>
      index % 2
        ? withoutMassMentions(piece)
        : withoutTagsOrMentions(piece).replace(/\\[!-/:-@[-_{-~]|[\\`<]|~(?=~~)|&(?=#?\w+;)|(?<=\])[(:]/g, (found) =>
            found.length > 1 ? found : `\\${found}`,
          ),
    )
    .join("");
}

function withoutTagsOrMentions(text: string): string {
  // OpenClaw strips whatever looks like a tag outside code, backslash or not, and `Vec<T>` would lose its end.
  return withoutMassMentions(text)
    .replace(/<(?=[a-z/])/gi, `<${BREAK}`)
    .replace(/(?<![\p{L}\d/])@(?=[\p{L}\d_])/gu, `@${BREAK}`);
}

/** Chat services find these before they read any Markdown. */
function withoutMassMentions(text: string): string {
  return text.replace(
    /@(?=everyone|here|channel)|<(?=[@#][!&]?\w|!(?:everyone|here|channel|subteam)|at )|tg(?=:\/\/)/g,
    `$&${BREAK}`,
  );
}

function withoutDirectives(text: string): string {
  return text.replace(/[\ue200-\ue202]/g, "").replace(DIRECTIVE, `$&${BREAK}`);
}
