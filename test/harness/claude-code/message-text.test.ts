import * as fc from "fast-check";
import { expect, test } from "vitest";
import { disarm, unguard } from "../../../src/harness/claude-code/message-text.ts";

test.for([
  ["!ls", " !ls "],
  ["\u2060!ls", " \u2060!ls "],
  ["/compact", "> /compact "],
  ["\n /plugin:skill now", "> \n /plugin:skill now "],
  [" QUIT ", ">  QUIT  "],
  [":q!", "> :q! "],
  ["/etc/hosts is wrong", "/etc/hosts is wrong "],
  ["exit the loop early", "exit the loop early "],
])("%j is pasted as %j", ([text, pasted]) => {
  expect(disarm(text).join("")).toBe(pasted);
  expect(unguard(pasted.trim()).trim()).toBe(text.trim());
});

test("a quotation keeps its mark", () => {
  expect(unguard("> quoted")).toBe("> quoted");
});

test("pieces add up to the text, and none would collapse or cut a character", async () => {
  const part = fc.constantFrom("word ", "\n", "x".repeat(170), "长", "🚀", "a.png ", "\t");
  const property = fc.property(fc.array(part, { maxLength: 120, size: "max" }), (parts) => {
    const text = `A${parts.join("")}`;
    const pieces = disarm(text);
    expect(pieces.join("")).toBe(`${text} `);
    if (Buffer.byteLength(text) > 2500) return;
    for (const piece of pieces) {
      expect(piece.replaceAll("\t", "    ").length).toBeLessThanOrEqual(800);
      expect(piece.split("\n").length).toBeLessThan(4);
      expect(piece.isWellFormed() && !piece.includes(".png")).toBe(true);
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 500 });
});
