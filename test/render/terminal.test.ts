import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { toTerminal } from "../../src/render/terminal.ts";

test("an agent's escape sequences are shown, not obeyed", () => {
  const text = "a\x1b]52;c;eA==\x07\x9b2J\rb";
  const painted = toTerminal(
    [
      { kind: "prose", text },
      { kind: "code", text: `+${text}`, language: "diff" },
    ],
    { color: true },
  );
  expect(stripVTControlCharacters(painted)).toBe("a␛]52;c;eA==2J\nb\n│ +a␛]52;c;eA==2J\n│ b");
  expect(painted).toContain("\x1b[32m+a");
});

test("a table lines up wide characters, and its last column gives way", () => {
  const table = {
    kind: "table",
    head: ["NAME", "TASK"],
    rows: [
      ["日本語", "修正".repeat(20)],
      ["ab", "x\ny"],
    ],
  };
  expect(toTerminal([table], { color: false, width: 21 })).toBe("NAME    TASK\n日本語  修正修正修正…\nab      x y");
});
