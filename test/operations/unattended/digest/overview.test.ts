import { expect, test } from "vitest";
import { digestSince, overview } from "../../../../src/operations/unattended/digest/overview.ts";
import { ends, night, START } from "../../../watcher/duties/unattended/night.ts";

const DAY = 86_400;
const finished = { type: "finished", outcome: "completed", result: "Fixed." };
const plan = { kind: "plan", plan: "# Plan", id: "p1", audience: "person" };

test("the all-sessions digest has what happened and what needs a person, however old, and nothing else", async () => {
  const job = night({ state: "suspended", prompt: plan });
  job.add("old", { state: "ended" });
  job.pass(5 * DAY);
  for (const [name, outcome] of [
    ["good", "completed"],
    ["bad", "failed"],
  ]) {
    job.add(name, { state: "idle" });
    for (const event of [...ends("Fixed."), { ...finished, outcome }]) job.store.journal.append(name, event);
  }
  const digests = await overview(job.context, Date.now() - DAY * 1000);
  expect(digests.map(({ name, verdict, next }) => [name, verdict, next])).toEqual([
    ["job", "awaiting", "status -s job"],
    ["bad", "dead", "output -s bad"],
    ["good", "done", null],
  ]);
});

test("a digest points at a session by its id once a later one has its name", async () => {
  const job = night({ name: "fix", state: "ended" });
  job.happen({}, ...ends("Gave up."), { ...finished, outcome: "failed" });
  job.add("later", { name: "fix", state: "suspended" });
  expect(await digestSince(job.context, job.session, 0)).toMatchObject({ name: "fix", next: "output -s job" });
});

test("a command that began before the period and failed within it is named", async () => {
  const job = night();
  const command = (callId, text) => ({ type: "tool", callId, call: { kind: "command", command: text } });
  job.happen({}, command("a", "make old"), { type: "tool_result", callId: "a", ok: false }, command("b", "make slow"));
  job.pass(100);
  job.happen({}, { type: "tool_result", callId: "b", ok: false, output: "cc main.c\nError 2\n" });
  const { failedCommands } = await digestSince(job.context, job.session, START + 50_000);
  expect(failedCommands).toEqual([{ command: "make slow", lastLine: "Error 2" }]);
});
