import * as fc from "fast-check";
import { expect, test } from "vitest";
import { line } from "../../src/core/document.ts";
import { toMarkdown } from "../../src/render/markdown.ts";
import { splitMarkdown } from "../../src/render/split.ts";
import { activeIn, codeIn, hostile, seeded } from "./samples.ts";

test("splitting keeps to the limit, loses nothing and frees no markup", async () => {
  const blocks = fc.array(fc.record({ kind: fc.constantFrom("line", "prose", "code"), text: hostile }), {
    minLength: 3,
  });
  await fc.assert(
    fc.property(blocks, fc.integer({ min: 160, max: 300 }), (document, limit) => {
      const markdown = toMarkdown(document);
      const parts = splitMarkdown(markdown, limit);
      const essence = (text: string) => text.replace(/[\s`]/g, "");
      expect(parts.filter((part) => part.length > limit || !part.isWellFormed())).toEqual([]);
      expect(parts.flatMap(activeIn)).toEqual([]);
      expect(essence(parts.flatMap(codeIn).join(""))).toBe(essence(codeIn(markdown).join("")));
      expect(parts.join("").replace(/[^<[😀]/gu, "")).toBe(markdown.replace(/[^<[😀]/gu, ""));
    }),
    seeded,
  );
});

test("a long block is cut between lines, and each part has its fence", () => {
  const rows = Array.from({ length: 30 }, (_, index) => `+ row ${index}`);
  const parts = splitMarkdown(
    toMarkdown([line("Edit a.ts"), { kind: "code", text: rows.join("\n"), language: "diff" }]),
    120,
  );
  expect(parts[0]).toMatch(/^Edit a\.ts\n```diff\n\+ row 0\n/);
  expect(parts.slice(1).every((part) => /^```diff\n\+ row.*\d\n```$/s.test(part))).toBe(true);
  expect(parts.flatMap(codeIn).join("")).toBe(`${rows.join("\n")}\n`);
});
