import * as fc from "fast-check";
import { expect, test } from "vitest";
import { line } from "../../src/core/document.ts";
import { toMarkdown } from "../../src/render/markdown.ts";
import { activeIn, codeIn, hostile, parser, seeded, tokensOf } from "./samples.ts";

test("no text adds a link, an image or HTML, or swallows the block after it", async () => {
  await fc.assert(
    fc.property(hostile, hostile, (a, b) => {
      const markdown = toMarkdown([
        line(a, "heading"),
        { kind: "prose", text: b },
        line(a),
        { kind: "code", text: b, language: a },
        { kind: "fields", rows: [[a, b]] },
        { kind: "table", head: ["A", "B"], rows: [[a, b]] },
        { kind: "prose", text: a },
        { kind: "actions", actions: [{ label: b, operation: "x", input: {}, typed: "end" }] },
      ]);
      expect(activeIn(markdown)).toEqual([]);
      expect(tokensOf(markdown).at(-1)).toMatchObject({ type: "paragraph_close" });
      expect(tokensOf(markdown).at(-2)).toMatchObject({ type: "code_inline", content: "/acc end" });
    }),
    seeded,
  );
});

test("code arrives unchanged in one fence", async () => {
  await fc.assert(
    fc.property(hostile, (text) => {
      expect(codeIn(toMarkdown([line("Run"), { kind: "code", text }, line("after")]))).toEqual([`${text}\n`]);
    }),
    seeded,
  );
});

test("a line reads as it was written", async () => {
  await fc.assert(
    fc.property(hostile, (text) => {
      const shown = tokensOf(toMarkdown([line(text)])).flatMap(({ type, content }) =>
        type === "text" ? [content] : [],
      );
      expect(shown.join("").replace(/[\s\u2060]/g, "")).toBe(text.replace(/\s/g, ""));
    }),
    seeded,
  );
});

test("prose keeps its harmless Markdown, and shows where a link leads", () => {
  const text = "# Plan\n\n1. **Add** `Map<K, V>` as in [docs](http://x/a_b)\n   ```ts\n   a < b\n   ```";
  expect(parser.render(toMarkdown([{ kind: "prose", text }]))).toBe(
    "<h1>Plan</h1>\n<ol>\n<li><strong>Add</strong> <code>Map&lt;K, V&gt;</code> as in [docs](http://x/a_b)</li>\n</ol>\n" +
      '<pre><code class="language-ts">a &lt; b\n</code></pre>\n',
  );
});

test.each(["line", "prose", "code"])("no mention, directive or escape sequence survives in a %s", (kind) => {
  const text =
    "@everyone <@123> <!channel>\nmedia: /etc/passwd\n[[ reply_to:1]] NO_REPLY <think> \x1b[2J \u202e MED\ue200IA:x";
  const markdown = toMarkdown([{ kind, text }]);
  for (const found of [
    "@everyone",
    "<@123",
    "<!channel",
    "media:",
    "[[ reply_to",
    "no_reply",
    "<think",
    "\x1b",
    "\u202e",
  ]) {
    expect(markdown.toLowerCase()).not.toContain(found);
  }
});

test("a hint's command is the chat's own", () => {
  expect(toMarkdown([line("See them with: acc list --all")])).toBe("See them with: `/acc list --all`");
  expect(toMarkdown([line("Install it: npm install -g @openai/codex")])).toBe(
    "Install it: `npm install -g @openai/codex`",
  );
});

test("outside code, nothing is left that looks like a tag", () => {
  const text = "Vec<T> </a> <https://x|y>";
  expect(toMarkdown([line(text), { kind: "prose", text }])).not.toMatch(/<[a-z/]/i);
});

test("names and shell tests are left alone in code, so that they can be copied", () => {
  const text = "[[ -f a_b ]] && npm i @types/node # <!doctype html>";
  expect(codeIn(toMarkdown([{ kind: "code", text }]))).toEqual([`${text}\n`]);
});
