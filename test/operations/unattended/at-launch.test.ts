import { expect, test } from "vitest";
import { beginRun } from "../../../src/operations/unattended/at-launch.ts";
import { aGoal, aRun } from "../../goal/samples.ts";
import { desk } from "../calling.ts";

const OVER = { ending: { kind: "succeeded", reason: "Done." }, over: true };

/** The session after a later task has been given to it with these flags. */
async function afterNextTask(fields, input, role = "person") {
  const { add, context, store } = desk();
  const session = add(fields);
  await beginRun(session, { task: "Next", ...input }, context({ role }));
  return store.sessions.get(session.id);
}

test("a limit on a later task does not bring a forced run's approving of plans back", async () => {
  const forced = { planReviewer: "paneward", unattended: aRun(OVER) };
  expect((await afterNextTask(forced, { timeLimit: "1h" })).planReviewer).toBe("person");
  expect((await afterNextTask(forced, { force: true })).planReviewer).toBe("paneward");
});

test("a budget holds for later tasks, until a person changes it or its run has ended", async () => {
  const budgetAfter = async (run, input, role?) =>
    (await afterNextTask({ unattended: aRun({ force: false, budgetUsd: 5, ...run }) }, input, role)).unattended
      .budgetUsd;
  expect(await budgetAfter({}, { timeLimit: "1h" }, "orchestrator")).toBe(5);
  expect(await budgetAfter({}, { budget: 2 }, "orchestrator")).toBe(2);
  await expect(budgetAfter({}, { budget: 50 }, "orchestrator")).rejects.toThrow("Only a person can raise");
  expect(await budgetAfter({}, { budget: 50 })).toBe(50);
  expect(await budgetAfter({ ending: { kind: "budget" }, over: true }, { force: true })).toBeNull();
});

test("a model cannot take up the forced goal that a person launched", async () => {
  const { add, call } = desk();
  const { name } = add({ unattended: aRun({ goal: aGoal(), ...OVER }) });
  await expect(call("goal edit", { session: name }, { role: "orchestrator" })).rejects.toThrow("only a person");
});
