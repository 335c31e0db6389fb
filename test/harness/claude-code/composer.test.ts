import { expect, test } from "vitest";
import { letStashSettle, unstashDraft } from "../../../src/harness/claude-code/composer.ts";

const RULE = "─".repeat(60);
const STASHED = ["    draft stashed", RULE, "❯\u00a0", RULE];
const BACK = ["", RULE, "❯\u00a0half a thought", RULE];

/** A pane that goes through the screens given for each key, one for each time that it is waited for. */
function paneWith(...effects: string[][][]) {
  let coming: string[][] = [];
  const show = (lines: string[]) => Object.assign(typist, { screen: { lines, styled: lines } });
  const typist = {
    reading: { state: "idle" },
    keys: 0,
    willShow: (...screens: string[][]) => coming.push(...screens),
    pressIfShown: async () => {
      coming = effects[typist.keys++] ?? [];
    },
    within: async (_, check) => {
      while (!check() && coming.length > 0) show(coming.shift());
      return check() || undefined;
    },
  };
  return show(STASHED);
}

test.each([
  ["works", [[BACK]], 1, BACK],
  ["is dropped", [[], [BACK]], 2, BACK],
  ["is undone", [[BACK, STASHED], [BACK]], 2, BACK],
  ["never works", [], 3, STASHED],
])(
  "where the key that brings a draft back %s, it is pressed no more than it must be",
  async (_, effects, keys, lines) => {
    const pane = paneWith(...effects);
    await unstashDraft(pane);
    expect([pane.keys, pane.screen.lines]).toEqual([keys, lines]);
  },
);

test("a message waits for a stashed draft that is about to come back by itself", async () => {
  const pane = paneWith();
  pane.willShow(BACK);
  await letStashSettle(pane);
  expect([pane.keys, pane.screen.lines]).toEqual([0, BACK]);
});
