import { expect, test } from "vitest";
import { BUILT_IN_HARNESSES } from "../../src/harness/registry.ts";
import { playSession } from "./session.ts";
import { Tally } from "./tally.ts";

test.for(BUILT_IN_HARNESSES)("a short soak of %s has no failure", async (harness) => {
  const tally = new Tally();
  await playSession({ harness, seed: 1, number: 1, rounds: 2 }, tally);
  expect(tally.reports.join("\n")).toBe("");
  expect(tally.interactions).toBeGreaterThan(4);
});
