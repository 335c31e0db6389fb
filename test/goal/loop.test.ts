import { describe, expect, test } from "vitest";
import { afterTurn } from "../../src/goal/loop.ts";
import { aGoal, aRun } from "./samples.ts";

const turn = (finalMessage, more = {}) => ({
  seq: 7,
  endedAt: 0,
  outcome: "completed",
  finalMessage,
  failuresInRow: 0,
  ...more,
});
const failure = { command: "npm test", ending: "exited with 1", output: "expected 2" };
const open = [
  { title: "Write it", status: "completed" },
  { title: "Test it", status: "in_progress" },
];

describe("force mode", () => {
  test("ends when the agent says so and no task is open", () => {
    expect(afterTurn(aRun(), turn("DONE"), [open[0]], 0).ending.kind).toBe("succeeded");
  });

  test("continues an agent that has not said so", () => {
    expect(afterTurn(aRun(), turn("Shall I go on?"), [], 0).kind).toBe("continue");
  });

  test("open tasks outweigh the agent's word, and are named to it", () => {
    const { kind, text } = afterTurn(aRun(), turn("DONE"), open, 0);
    expect(kind).toBe("continue");
    expect(text).toContain("- Test it");
    expect(text).not.toContain("Write it");
  });

  test("at the cap it says what is left", () => {
    expect(afterTurn(aRun({ continues: 5 }), turn("More to do"), open, 0).ending).toEqual({
      kind: "cap",
      reason: "Stopped after 5 continues. Still open: Test it.",
    });
  });

  test("the last allowed turn may still succeed", () => {
    expect(afterTurn(aRun({ continues: 5 }), turn("DONE"), [], 0).ending.kind).toBe("succeeded");
  });

  test.each([
    [1, 2000],
    [2, 8000],
    [3, 32_000],
    [9, 300_000],
  ])("after %i failed turns it waits %i ms", (failuresInRow, until) => {
    const failed = turn("DONE", { outcome: "failed", error: "Overloaded", failuresInRow });
    expect(afterTurn(aRun(), failed, [], until - 1)).toEqual({ kind: "wait", until });
    expect(afterTurn(aRun(), failed, [], until)).toMatchObject({
      kind: "continue",
      why: "The turn failed: Overloaded.",
    });
  });
});

describe("a goal", () => {
  const decide = (goal, message, run = {}) => afterTurn(aRun({ goal: aGoal(goal), ...run }), turn(message), [], 0);

  test("is inspected after each turn, and an older result does not count", () => {
    expect(decide({}, "DONE").kind).toBe("inspect");
    expect(decide({ inspection: { turn: 3, failure: null } }, "DONE").kind).toBe("inspect");
  });

  test("runs nothing while a check is unconfirmed", () => {
    expect(decide({ unconfirmed: ["make"] }, "DONE")).toEqual({ kind: "wait" });
  });

  test.each(["verifier", "ralph"])("in %s mode, a false claim gets the failure back", (mode) => {
    const { kind, text } = decide({ mode, inspection: { turn: 7, failure } }, "DONE");
    expect(kind).toBe("continue");
    expect(text).toMatch(/iteration 2 of 6.*`npm test` exited with 1.*expected 2.*Make the tests pass/s);
  });

  test("a verifier needs no promise, and Ralph does", () => {
    const inspection = { turn: 7, failure: null };
    expect(decide({ inspection }, "Fixed.").ending.kind).toBe("succeeded");
    expect(decide({ inspection, mode: "ralph", promise: "SHIPPED" }, "DONE").kind).toBe("continue");
    expect(decide({ inspection, mode: "ralph", promise: "SHIPPED" }, "SHIPPED").ending.kind).toBe("succeeded");
  });

  test("is not met by a turn that failed, though no check has", () => {
    const run = aRun({ goal: aGoal({ inspection: { turn: 7, failure: null } }) });
    const failed = turn("", { outcome: "failed", error: "Not logged in", failuresInRow: 1 });
    expect(afterTurn(run, failed, [], 2000)).toMatchObject({
      kind: "continue",
      why: "The turn failed: Not logged in.",
    });
  });

  test("stops at its cap, and after three iterations that change nothing", () => {
    const inspection = { turn: 7, failure };
    expect(decide({ inspection, unchanged: 2 }, "").kind).toBe("continue");
    expect(decide({ inspection, unchanged: 3 }, "").ending.kind).toBe("no_progress");
    expect(decide({ inspection }, "", { continues: 5 }).ending).toEqual({
      kind: "cap",
      reason: "Stopped after 6 iterations. The check `npm test` exited with 1.",
    });
  });
});
