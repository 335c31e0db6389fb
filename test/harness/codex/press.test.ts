import { expect, test } from "vitest";
import { pressAt, throughRedraws } from "../../../src/harness/codex/typing/press.ts";

/** Its first key finds the marker gone, and the prompt with `keyAfter` on screen. */
async function pressesWith(keyAfter: string) {
  const pressed = [];
  let redrawn = false;
  const typist = {
    get reading() {
      return { state: "waiting", key: redrawn ? keyAfter : "first" };
    },
    within: async (_, check) => check(),
    until: async (_, check) => check(),
    async pressIfShown(_, key) {
      if (redrawn) return pressed.push(key);
      redrawn = true;
      return false;
    },
  };
  await throughRedraws(typist, () => pressAt(typist, "$ touch", "1")).catch(({ code }) => pressed.push(code));
  return pressed;
}

test("an answer starts over when its dialog is redrawn, and never in another dialog", async () => {
  expect(await pressesWith("first")).toEqual(["1"]);
  expect(await pressesWith("second")).toEqual(["refused"]);
});
