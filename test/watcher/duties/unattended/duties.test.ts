import { describe, expect, test, vi } from "vitest";
import { stopContinuing } from "../../../../src/watcher/duties/unattended/run-record.ts";
import { aRun } from "../../../goal/samples.ts";
import { ends, night, START } from "./night.ts";

const idle = { state: "idle" };
const working = { state: "working" };
const told = { type: "user", text: "Continue" };
const command = { type: "tool", callId: "c1", call: { kind: "command", command: "make" } };
const kinds = (intents) => intents.map(({ kind }) => kind);

describe("continuing", () => {
  test("each turn is continued once, and the end is announced once", () => {
    const job = night({ unattended: aRun({ maxContinues: 2 }) });
    for (const expected of [["message"], ["message"], []]) {
      job.happen(idle, told, ...ends("More to do"));
      expect(kinds(job.take())).toEqual(expected);
    }
    job.happen(idle, told, ...ends("An answer to a later message"));
    expect(job.take()).toEqual([]);
    expect(job.events("finished")).toMatchObject([{ outcome: "failed", result: "More to do" }]);
  });

  test("only the final message can finish the job", () => {
    const job = night({ unattended: aRun() });
    job.happen(idle, { type: "assistant", text: "DONE" }, command, ...ends("Not quite."));
    expect(kinds(job.take())).toEqual(["message"]);
    job.happen(idle, told, { type: "assistant", text: "DONE" }, ...ends("Good night."));
    expect(job.events("finished")).toMatchObject([{ outcome: "completed" }]);
  });

  test("a person's waiting message goes first", () => {
    const job = night({ unattended: aRun() });
    job.store.inbox.post("job", { kind: "message", text: "Use tabs" }, "person");
    job.happen(idle, ...ends("More to do"));
    expect(job.take()).toEqual([{ kind: "message", text: "Use tabs" }]);
  });

  test.each([
    ["an interrupt", { type: "turn_end", outcome: "interrupted" }],
    ["a rejected plan", { type: "settled", promptId: "p1", by: "person", answer: "rejected" }],
  ])("%s stops it", (_, event) => {
    const job = night({ unattended: aRun() });
    job.happen(idle, ...ends("A plan"), event);
    job.pass(86_400);
    expect(job.take()).toEqual([]);
    expect(job.events("finished")).toMatchObject([{ outcome: "interrupted" }]);
  });

  test("an interrupt between turns takes back the continue", () => {
    const job = night({ unattended: aRun() });
    job.happen(idle, ...ends("More to do"));
    stopContinuing(job.store, job.session);
    expect(job.take()).toEqual([]);
    expect(job.events("finished")).toMatchObject([{ outcome: "interrupted" }]);
  });

  test("stopping the session ends the run, and losing its pane does not", () => {
    const job = night({ unattended: aRun() });
    job.happen({ state: "suspended", crashed: true, reason: "A reboot." });
    expect([...job.events("finished"), ...job.errands]).toEqual([]);
    job.happen({ state: "ended", crashed: false, reason: "It was stopped." });
    expect(job.events("finished")).toMatchObject([{ reason: "The session ended: It was stopped." }]);
  });
});

describe("prompts", () => {
  const options = [{ label: "A" }, { label: "B (Recommended)" }];
  const form = { kind: "question", questions: [{ text: "Which?", options, multiple: false, freeText: true }] };
  const raise = (job, content) => {
    const prompt = { ...content, id: "p1", audience: "paneward" };
    job.happen({ state: "waiting", prompt }, { type: "prompt", prompt });
  };

  test("a gateway gets 90 s to answer a form", () => {
    const job = night({ unattended: aRun() });
    const release = job.store.locks.take("gateway");
    raise(job, form);
    job.pass(89);
    expect(job.take()).toEqual([]);
    job.pass(1);
    expect(job.take()).toMatchObject([{ promptId: "p1", answer: { answers: [{ picks: [1] }] } }]);
    release();
  });

  test("a gateway that gives up is not waited for", () => {
    const job = night({ unattended: aRun() });
    const release = job.store.locks.take("gateway");
    job.store.records("unanswered").set("p1", true);
    raise(job, form);
    expect(kinds(job.take())).toEqual(["answer"]);
    release();
  });

  test("a plan that nobody is to review is approved outside force mode too", () => {
    const job = night();
    raise(job, { kind: "plan", plan: "Do it" });
    expect(job.take()).toMatchObject([{ answer: { kind: "approve", mode: "default" } }]);
  });

  test("an answer that fails makes the prompt the person's", () => {
    const job = night({ unattended: aRun() });
    raise(job, form);
    job.take("unconfirmed");
    job.happen({});
    expect(job.take()).toEqual([]);
    expect(job.events("escalated")).toMatchObject([{ prompt: { id: "p1", audience: "person" } }]);
  });

  test.each([
    ["a permission", aRun(), { kind: "permission", title: "Bash", calls: [], choices: [] }],

    [
      "a plan after the run",
      aRun({ over: true, ending: { kind: "cap", reason: "" } }),
      { kind: "plan", plan: "Do it" },
    ],
  ])("%s is never approved", (_, unattended, content) => {
    const job = night({ unattended });
    raise(job, content);
    expect(job.take()).toEqual([]);
    expect(job.session.prompt.audience).toBe("person");
  });
});

describe("stalls", () => {
  test("a nudge at 600 s, a restart at 1,800 s, and an end when the restarts are used up", () => {
    const job = night({ unattended: aRun() }, { maxRecoveries: 1 });
    job.pass(599);
    expect(job.take()).toEqual([]);
    job.pass(1);
    const [nudge] = job.take();
    job.happen({}, { type: "user", text: nudge.text });
    job.pass(1199);
    expect(job.take()).toEqual([]);
    job.pass(1);
    job.happen({}, { type: "turn_end", outcome: "interrupted" });
    const [{ into, reason }] = job.take();
    job.happen({ state: into, reason });
    expect(job.errands).toContain("carry-on");

    job.happen(working, { type: "started", resumed: true }, told);
    job.pass(600);
    expect(kinds(job.take())).toEqual(["message"]);
    job.pass(1200);
    expect(job.take()).toMatchObject([{ kind: "exit", into: "suspended" }]);
    job.happen({ state: "suspended" });
    expect(job.events("finished")).toMatchObject([
      { outcome: "failed", reason: expect.stringContaining("silent for 30m") },
    ]);
  });

  test("a machine that slept past both thresholds still nudges first", () => {
    const job = night({ unattended: aRun() });
    vi.setSystemTime(START + 7_200_000);
    job.happen({});
    expect(kinds(job.take())).toEqual(["message"]);
  });

  test.each([
    ["a running tool", {}, [command]],
    ["a subagent", { background: "subagent" }, []],
    ["a waiting prompt", { state: "waiting", prompt: { kind: "permission", audience: "person" } }, []],
    ["a usage limit", { state: "paused" }, [{ type: "turn_end", outcome: "failed", limit: { resetsAt: START + 1e8 } }]],
  ])("%s is no stall", (_, change, events) => {
    const job = night({ unattended: aRun() });
    job.happen(change, ...events);
    job.pass(36_000);
    expect([...job.take(), ...job.events("stall")]).toEqual([]);
  });

  test("outside a run, each silence is reported once and nothing is typed", () => {
    const job = night();
    job.pass(36_000);
    job.happen({}, { type: "assistant", text: "Back" });
    job.pass(36_000);
    expect(job.events("stall")).toMatchObject([{ urgent: true }, { urgent: true }]);
    expect(job.take()).toEqual([]);
  });

  test("a continue that never arrived is made up for", () => {
    const job = night({ unattended: aRun() });
    job.happen(idle, ...ends("More to do"));
    job.take("unconfirmed");
    job.pass(600);
    expect(kinds(job.take())).toEqual(["message"]);
  });

  test("a person's draft is never lost to a restart", () => {
    const job = night({ unattended: aRun() });
    job.happen(idle, ...ends("More to do"));
    job.take("held");
    job.pass(36_000);
    expect(kinds(job.take())).toEqual(["message"]);
    expect(job.events("stall")).toMatchObject([{ urgent: true }]);
  });
});

describe("limits", () => {
  const hit = (job, resetsAt) =>
    job.happen({ state: "paused" }, { type: "turn_end", outcome: "failed", limit: { resetsAt } });
  const spend = (job, responseId, usd) => {
    job.store.usage.record("job", {
      responseId,
      model: "m",
      usd,
      tokens: { input: 1, output: 1, cacheRead: 0, cacheWrite: 0 },
    });
    job.happen({});
  };

  test.each([
    ["a run", aRun(), START + 3_600_000, 3605],
    ["any other session", null, START + 3_600_000, 3605],
    ["a limit with no reset time", aRun(), undefined, 900],
    ["a limit whose reset has passed", aRun(), START - 60_000, 900],
  ])("%s goes on once after a usage limit, using up no continue", (_, unattended, resetsAt, seconds) => {
    const job = night({ unattended });
    hit(job, resetsAt);
    job.pass(seconds - 1);
    expect(job.take()).toEqual([]);
    job.pass(1);
    expect(kinds(job.take())).toEqual(["message"]);
    job.happen({});
    expect(job.take()).toEqual([]);
    expect(job.session.unattended?.continues ?? 0).toBe(0);
  });

  test("an interrupt during the pause cancels going on", () => {
    const job = night({ unattended: aRun() });
    hit(job, START + 1000);
    stopContinuing(job.store, job.session);
    job.pass(3600);
    expect(job.take()).toEqual([]);
    expect(job.events("finished")).toHaveLength(1);
  });

  test.each([true, false])("a budget stops the agent in mid-turn (force: %s)", (force) => {
    const job = night({ unattended: aRun({ force, budgetUsd: 1 }) });
    spend(job, "a", 0.99);
    expect(job.take()).toEqual([]);
    spend(job, "b", 0.25);
    expect(job.take()).toMatchObject([{ kind: "exit", into: "suspended" }]);
    expect(job.events("finished")).toEqual([]);
    job.happen({ state: "suspended" });
    expect(job.events("finished")).toMatchObject([{ reason: "Stopped at the budget of $1.00, with $1.24 spent." }]);
  });

  test("a budget that cannot be enforced stops the run, once the price has been looked for", () => {
    const job = night({ unattended: aRun({ budgetUsd: 1 }) });
    spend(job, "a", undefined);
    expect(job.take()).toEqual([]);
    job.store.records("price").set("m", {});
    job.happen({});
    expect(job.take()).toMatchObject([{ kind: "exit", reason: expect.stringContaining("m has no known price") }]);
  });

  test("the time limit holds through a pause", () => {
    const job = night({ unattended: aRun({ deadline: START + 60_000 }) });
    hit(job, START + 3_600_000);
    job.pass(60);
    expect(job.take()).toMatchObject([{ kind: "exit", reason: expect.stringContaining("time limit") }]);
  });

  test("a time limit alone does not outlast its task", () => {
    const job = night({ unattended: aRun({ force: false, deadline: START + 60_000 }) });
    job.happen(idle, ...ends("Fixed."), { type: "finished", outcome: "completed", result: "" });
    job.pass(120);
    job.happen(working, told);
    expect(job.take()).toEqual([]);
  });
});
