import { expect, test, vi } from "vitest";
import { carryOn, cutOffRuns } from "../../../src/operations/unattended/carry-on.ts";
import { aRun } from "../../goal/samples.ts";
import { night, START } from "../../watcher/duties/unattended/night.ts";

const plan = { kind: "plan", plan: "# Plan", id: "p1", audience: "person" };

const lost = { state: "suspended", crashed: true, reason: "A reboot." };

test("one that ended as the machine went down is the tick's, once its errand is overdue", () => {
  const job = night({ ...lost, state: "ended", unattended: aRun() });
  job.add("attended", lost);
  job.add("suspended by hand", { state: "suspended", unattended: aRun() });
  expect(cutOffRuns(job.context)).toEqual([]);
  job.pass(60);
  expect(cutOffRuns(job.context)).toMatchObject([{ name: "job" }]);
});

test.each([
  [{ recoveries: 3 }, "A reboot. It has no restart left."],
  [{ deadline: START + 1000 }, expect.stringContaining("time limit")],
])("one with %j is ended, not resumed", async (run, reason) => {
  const job = night({ ...lost, unattended: aRun(run) });
  vi.setSystemTime(START + 60_000);
  expect(await carryOn(job.context, "job")).toBe(false);
  expect(job.events("finished")).toMatchObject([{ outcome: "failed", reason }]);
});

test.each([
  ["a person", { prompt: plan }, []],
  ["a usage limit's reset", {}, [{ type: "turn_end", outcome: "failed", limit: { resetsAt: START + 60_000 } }]],
])("one that waits for %s is left as it is", async (_, change, events) => {
  const job = night({ ...lost, unattended: aRun() });
  job.happen(change, ...events);
  expect(await carryOn(job.context, "job")).toBe(false);
  expect(job.session.unattended).toEqual(aRun());
});
