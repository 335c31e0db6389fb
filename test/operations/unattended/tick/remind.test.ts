import { expect, test } from "vitest";
import { remind } from "../../../../src/operations/unattended/tick/remind.ts";
import { night, START } from "../../../watcher/duties/unattended/night.ts";

const DAY = 86_400;
const plan = { kind: "plan", plan: "# Plan", id: "p1", audience: "person" };

test("a waiting prompt is repeated once, with its buttons", () => {
  const job = night();
  job.happen({ state: "waiting", prompt: plan }, { type: "prompt", prompt: plan });
  job.pass(3599);
  expect(remind(job.context)).toEqual([]);
  job.pass(1);
  expect(remind(job.context)).toEqual(["job"]);
  job.pass(DAY);
  expect(remind(job.context)).toEqual([]);
  expect(job.events("reminder")[0].blocks.at(-1).actions[0].input).toMatchObject({ prompt: "p1" });
});

test.each([
  [false, ["job"]],
  [true, []],
])("an ended session's worktree (postponed: %s)", (postponed, reminded) => {
  const job = night();
  const offer = { type: "worktree", blocks: [], urgent: true, data: { kind: "decision" } };
  job.happen({ state: "ended", worktree: { state: "needs decision", askedAt: START, postponed } }, offer);
  job.pass(DAY);
  expect(remind(job.context)).toEqual(reminded);
});
