import * as fc from "fast-check";
import MarkdownIt from "markdown-it";

export const parser = new MarkdownIt({ html: true });
export const tokensOf = (markdown: string) =>
  parser.parse(markdown, {}).flatMap((token) => [token, ...(token.children ?? [])]);
const ACTIVE = ["html_inline", "html_block", "link_open", "image"];
export const activeIn = (markdown: string) => tokensOf(markdown).filter(({ type }) => ACTIVE.includes(type));
export const codeIn = (markdown: string) =>
  tokensOf(markdown).flatMap(({ type, content }) => (type === "fence" ? [content] : []));

const markup = [
  "`",
  "```",
  "~~~",
  "\n",
  "\n\n",
  " ",
  "    ",
  "\t",
  "\\",
  "*",
  "_",
  "|",
  "-|-\n",
  "- ",
  "> ",
  "1. ",
  "# ",
  "a",
  "&lt;",
];
const attacks = [
  "<b>",
  "<a href=x>",
  "<http://x>",
  "[a](http://x)",
  "![a](x)",
  "[a]",
  "[a]: http://x",
  "[",
  "]",
  "(x)",
  "😀",
];
export const hostile = fc
  .array(fc.constantFrom(...markup, ...attacks), { maxLength: 24, size: "max" })
  .map((pieces) => pieces.join(""));
export const seeded = { seed: 1, numRuns: 2000 };
