import { expect, test } from "vitest";
import { keepsPromise } from "../../src/goal/promise.ts";
import { afterRestart, keepGoing, nextIteration, nudge, opening } from "../../src/goal/wording.ts";
import { aGoal, aRun } from "./samples.ts";

test.each([
  "DONE",
  "All tests pass.\n\nDONE\n",
  "Fixed.\r\n  DONE  \r\nThanks.",
  "<promise>DONE</promise>",
  "<promise> DONE </promise>",
  "**DONE**",
  "`<promise>DONE</promise>`",
  "```\nnpm test\n```\nDONE",
  "```npm test``` passes\nDONE",
])("%j keeps the promise", (message) => expect(keepsPromise(message, "DONE")).toBe(true));

test.each([
  "",
  "Done.",
  "done",
  "NOT DONE",
  "I will say DONE when it works.",
  "I cannot write <promise>DONE</promise> yet.",
  "DONE: the first of three steps",
  "- DONE",
  "> DONE",
  "The script printed:\n```\nDONE\n```\nbut two tests fail.",
  "````\n```\nDONE\n````",
  "~~~\nDONE",
  "<promise>ALMOST DONE</promise>",
])("%j does not", (message) => expect(keepsPromise(message, "DONE")).toBe(false));

test("a promise is text, not a pattern", () => {
  expect(keepsPromise("**SHIP (v1.*)**", "**SHIP (v1.*)**")).toBe(true);
  expect(keepsPromise("SHIP v12", "SHIP (v1.*)")).toBe(false);
});

test("an agent that repeats what it was told has promised nothing", () => {
  const goal = aGoal({ mode: "ralph" });
  const run = aRun({ goal });
  const failure = { command: "make", ending: "exited with 2", output: "DONE" };
  for (const text of [
    opening(run),
    nudge(run),
    afterRestart(run),
    keepGoing(run, []),
    nextIteration(run, goal, failure),
  ]) {
    expect(text).toContain("DONE");
    expect(keepsPromise(text, "DONE")).toBe(false);
  }
});
