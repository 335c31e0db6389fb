import * as fc from "fast-check";
import { expect, test } from "vitest";
import { styleAt, styledRows, textOf } from "../../../src/harness/shared/styled.ts";

const plain = { bold: false, dim: false, reverse: false, foreground: null, background: null };

test("a row splits where its style changes", () => {
  expect(styledRows(["> \x1b[7mT\x1b[0;2mry this\x1b[22;1m!"])).toEqual([
    [
      { ...plain, text: "> " },
      { ...plain, reverse: true, text: "T" },
      { ...plain, dim: true, text: "ry this" },
      { ...plain, bold: true, text: "!" },
    ],
  ]);
});

test("a style carries over rows until it is reset", () => {
  expect(styledRows(["\x1b[2ma", "", "b\x1b[mc"])).toEqual([
    [{ ...plain, dim: true, text: "a" }],
    [],
    [
      { ...plain, dim: true, text: "b" },
      { ...plain, text: "c" },
    ],
  ]);
});

test.each([
  ["31;42", { foreground: 1, background: 2 }],
  ["91;107", { foreground: 9, background: 15 }],
  ["38;5;2;48;5;7", { foreground: 2, background: 7 }],
  ["38;2;1;2;7;48;2;255;0;16;1", { foreground: "#010207", background: "#ff0010", bold: true }],
  ["31;41;39;49", {}],
  ["4:2;58;2;1;2;7", {}],
])("the numbers in %s are read as colours, not as attributes", (codes, style) => {
  expect(styledRows([`\x1b[${codes}mx`])).toEqual([[{ ...plain, ...style, text: "x" }]]);
});

test("hyperlinks and attributes that no reader needs leave a run whole", () => {
  const row = "see \x1b]8;id=1;https://example.com\x1b\\\x1b[4mthis\x1b[24m\x1b]8;;\x1b\\ \x0eq\x0f";
  expect(styledRows([row])).toEqual([[{ ...plain, text: "see this q" }]]);
});

test("a label's style is found by its place in the text", () => {
  const [runs] = styledRows(["日本 \x1b[44mYes\x1b[49m No"]);
  const backgroundOf = (label) => styleAt(runs, textOf(runs).indexOf(label))?.background;
  expect(["Yes", "No", "Maybe"].map(backgroundOf)).toEqual([4, null, undefined]);
});

test("every character has the style last set before it, wherever rows break and whatever stands between", async () => {
  const byte = fc.nat(255);
  const change = fc.oneof(
    fc.constantFrom(
      ["", plain],
      ["0;7", { ...plain, reverse: true }],
      ["1", { bold: true }],
      ["2", { dim: true }],
      ["22", { bold: false, dim: false }],
      ["49", { background: null }],
    ),
    byte.map((index) => [`38;5;${index}`, { foreground: index }]),
    byte.map((blue) => [`48;2;1;2;${blue}`, { background: `#0102${blue.toString(16).padStart(2, "0")}` }]),
    byte.map((index) => [`4:3;58;5;${index}`, {}]),
  );
  const link = fc.constantFrom("", "\x1b]8;;x;1m\x1b\\");
  const screens = fc.array(fc.array(fc.tuple(change, link, fc.string({ unit: "grapheme" }))));
  const property = fc.property(screens, (rows) => {
    const styled = rows.map((row) => row.map(([[codes], link, text]) => `\x1b[${codes}m${link}${text}`).join(""));
    let style = plain;
    for (const [at, runs] of styledRows(styled).entries()) {
      let shown = "";
      for (const [[, effect], , text] of rows[at]) {
        style = { ...style, ...effect };
        if (text) expect(styleAt(runs, shown.length)).toMatchObject(style);
        shown += text;
      }
      expect(textOf(runs)).toBe(shown);
    }
  });
  await fc.assert(property, { seed: 2, numRuns: 100 });
});
