import { expect, test } from "vitest";
import { standingOf } from "../../src/digest/verdict.ts";

const cutOff = { name: "job", state: "suspended", crashed: true, reason: "Rebooted.", prompt: null, unattended: null };

test("a run that a reboot cut off needs a tick, and any other session a resume", () => {
  const unattended = { force: true, goal: null, ending: null, over: false };
  expect(standingOf({ ...cutOff, unattended }, undefined, false)).toMatchObject({ verdict: "dead", next: "tick" });
  expect(standingOf(cutOff, undefined, false)).toMatchObject({ verdict: "dead", next: "resume job" });
});
