import { describe, expect, test, vi } from "vitest";
import { carryOn, cutOffRuns } from "../../../src/operations/unattended/carry-on.ts";
import { digestSince, overview } from "../../../src/operations/unattended/digest/overview.ts";
import { scheduleOverview, sendDueOverviews } from "../../../src/operations/unattended/digest/scheduled.ts";
import { prune } from "../../../src/operations/unattended/tick/prune.ts";
import { remind } from "../../../src/operations/unattended/tick/remind.ts";
import { aRun } from "../../goal/samples.ts";
import { ends, night, START } from "../../watcher/duties/unattended/night.ts";

const DAY = 86_400;
const finished = { type: "finished", outcome: "completed", result: "Fixed." };
const plan = { kind: "plan", plan: "# Plan", id: "p1", audience: "person" };

describe("reminders", () => {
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
});

describe("runs that lost their pane", () => {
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
});

describe("pruning", () => {
  const types = (job) => job.store.journal.read({ sessionId: "job" }).map(({ type }) => type);

  test("output goes after the retention, and the outcome stays", () => {
    const job = night();
    job.add("asleep", { state: "suspended" });
    job.happen({ state: "ended" }, ...ends("Fixed."), finished, { type: "ended", reason: "Stopped." });
    job.pass(30 * DAY);
    expect(prune(job.context)).toEqual([]);
    job.pass(1);
    expect(prune(job.context)).toEqual(["job"]);
    expect(types(job)).toEqual(["finished", "ended"]);
  });

  test("a session keeps everything for as long as it has a worktree", () => {
    const job = night();
    job.happen({ state: "ended", worktree: { state: "needs decision" } }, ...ends("Fixed."));
    job.pass(100 * DAY);
    expect(prune(job.context)).toEqual([]);
    job.store.sessions.update("job", { worktree: { state: "merged", removedAt: Date.now() }, updatedAt: START });
    job.pass(31 * DAY);
    expect(prune(job.context)).toEqual(["job"]);
  });
});

describe("the all-sessions digest", () => {
  test("has what happened and what needs a person, however old, and nothing else", async () => {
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

  test("points at a session by its id once a later one has its name", async () => {
    const job = night({ name: "fix", state: "ended" });
    job.happen({}, ...ends("Gave up."), { ...finished, outcome: "failed" });
    job.add("later", { name: "fix", state: "suspended" });
    expect(await digestSince(job.context, job.session, 0)).toMatchObject({ name: "fix", next: "output -s job" });
  });

  test("a command that began before the period and failed within it is named", async () => {
    const job = night();
    const command = (callId, text) => ({ type: "tool", callId, call: { kind: "command", command: text } });
    job.happen(
      {},
      command("a", "make old"),
      { type: "tool_result", callId: "a", ok: false },
      command("b", "make slow"),
    );
    job.pass(100);
    job.happen({}, { type: "tool_result", callId: "b", ok: false, output: "cc main.c\nError 2\n" });
    const { failedCommands } = await digestSince(job.context, job.session, START + 50_000);
    expect(failedCommands).toEqual([{ command: "make slow", lastLine: "Error 2" }]);
  });

  test("on a schedule it goes to the chat that asked, and 'nothing new' is not repeated", async () => {
    const job = night();
    const route = { channel: "telegram", to: "42" };
    const chat = { ...job.context, caller: { ...job.context.caller, route } };
    const sentAfter = async (seconds) => {
      job.pass(seconds);
      await sendDueOverviews(job.context);
      return job.store.deliveries("notice").pending();
    };
    scheduleOverview(chat, "1h");
    job.happen({ state: "idle" }, ...ends("Fixed."), finished);
    expect(await sentAfter(3599)).toEqual([]);
    expect(await sentAfter(1)).toMatchObject([{ payload: { route } }]);
    expect(JSON.stringify((await sentAfter(3600))[1])).toContain("Nothing has happened");
    expect(await sentAfter(3600)).toHaveLength(2);

    scheduleOverview(chat, null);
    job.happen({}, ...ends("More."));
    expect(await sentAfter(3600)).toHaveLength(2);
  });

  test("with no chat, the tick is given it to print", async () => {
    const job = night();
    scheduleOverview(job.context, "1m");
    job.happen({}, { type: "assistant", text: "Halfway." });
    job.pass(60);
    expect(await sendDueOverviews(job.context)).toMatchObject({ sessions: [{ lastWords: "Halfway." }] });
    expect(job.store.deliveries("notice").pending()).toEqual([]);
  });
});
