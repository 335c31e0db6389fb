import { expect, test } from "vitest";
import { apiError, edit, held, read, run, say, subagent, tasks, usageLimit, write } from "../rig/index.ts";
import { type Cast, EXIT } from "./cast.ts";

export function turns(cast: Cast) {
  const { scene } = cast;

  test("a turn streams as it goes, and ends with its result", async () => {
    const ending = held(say("All **done**."));
    const { job, mark, text } = await cast.turn({ ...run("echo streamed"), preface: "Looking around." }, ending);
    await job.said("Looking around.", mark);
    await job.event("tool_result", mark);
    expect(await job.status()).toMatchObject({
      state: "working",
      prompt: null,
      pane: { socket: expect.any(String), id: expect.stringMatching(/^%\d+$/) },
      watcherPid: expect.any(Number),
      worktree: null,
    });

    ending.release();
    await job.acc("wait");
    const events = (await scene.jsonLines("events", "-s", job.name)).filter((event) => event.seq > mark);
    expect(events).toMatchObject([
      { type: "user", text: expect.stringContaining(text) },
      { type: "assistant", text: "Looking around." },
      { type: "tool", call: { kind: "command", command: "echo streamed" } },
      { type: "tool_result", ok: true },
      { type: "assistant", text: "All **done**." },
      { type: "turn_end", outcome: "completed" },
      { type: "finished", outcome: "completed", result: "All **done**." },
    ]);
    expect(events[0].typedInPane).toBeFalsy();
    expect(events[3].callId).toBe(events[2].callId);
    expect((await job.status()).state).toBe("idle");
  });

  test("writes and edits take effect and are shown as such", async () => {
    const steps = [write("made.txt", "new file\n"), read("notes.txt"), edit("notes.txt", "beta", "delta")];
    const { job, mark } = await cast.turn(...steps, say("Edited."));
    await cast.allowAll(job, mark);
    expect(scene.read("made.txt")).toBe("new file\n");
    expect(scene.read("notes.txt")).toBe("alpha\ndelta\ngamma\n");
    const calls = job.events("tool", mark).map((event) => event.call);
    expect(calls).toMatchObject([
      { kind: expect.stringMatching(/write|patch/), path: expect.stringMatching(/made\.txt$/) },
      { kind: expect.stringMatching(/read|command/) },
      { kind: expect.stringMatching(/edit|patch/), path: expect.stringMatching(/notes\.txt$/) },
    ]);
    expect((await job.acc("events")).stdout).toMatch(/-beta\n\W*\+delta/);
  });

  test("a key in the agent's words is stored masked", async () => {
    const key = `sk-ant-api03-${"madeUp0123".repeat(5)}`;
    const { job } = await cast.turn(say(`The key is ${key}, keep it safe.`));
    await job.finished("keep it safe");
    expect((await job.acc("events", "--json")).stdout).not.toContain(key);
  });

  cast.testWith("tasks")("the task list arrives whole, with each status", async () => {
    const list = [
      { title: "Read the code", status: "completed" },
      { title: "Fix the bug", status: "in_progress" },
      { title: "Run the tests", status: "pending" },
    ] as const;
    const { job, mark } = await cast.turn(tasks(...list), say("Listed."));
    await job.finished("Listed.");
    expect(job.events("tasks", mark).at(-1)?.tasks).toEqual(list);
  });

  cast.testWith("subagents")("a job is not finished while its subagent works", async () => {
    const report = held(say("Nothing found."));
    const errand = cast.cue(report);
    const { job, mark } = await cast.turn(subagent("Search the code", errand));
    await scene.model.reached(report);
    await job.event("tool", mark, ({ call }) => call.kind === "subagent");
    expect((await job.attempt("wait", "--timeout", "1s")).exitCode).toBe(EXIT.timedOut);
    expect(job.events("finished", mark)).toEqual([]);

    report.release();
    await job.event("finished", mark);
    await job.state("idle");
    expect(job.events("user", mark)).toHaveLength(1);
  });

  test("an API error fails the turn with its message, and the session goes on", async () => {
    // A harness may try again with fewer features before it gives up.
    const { job, mark } = await cast.turn(...Array(6).fill(apiError(400, "The request was scripted to fail.")));
    expect(await job.event("turn_end", mark)).toMatchObject({
      outcome: "failed",
      error: expect.stringContaining("scripted to fail"),
    });
    expect((await job.event("finished", mark)).outcome).toBe("failed");
    await cast.converse(job);
  });

  cast.testWith("usageLimit")("a usage limit is reported with the time of its reset", async () => {
    const resetsAt = Math.ceil(Date.now() / 60_000) * 60_000 + 2 * 3_600_000;
    const job = await cast.launch("default", cast.cue(usageLimit(resetsAt)));
    const { limit } = await job.event("turn_end");
    expect(Math.abs((limit?.resetsAt ?? 0) - resetsAt)).toBeLessThanOrEqual(60_000);
  });

  test("two sessions in one folder each hear only their own agent", async () => {
    const first = await cast.shared();
    const [one, two] = [held(say("I am the first.")), held(say("I am the second."))];
    const { mark } = await cast.play(first, one);
    const second = await cast.launch("default", cast.cue(two));
    await scene.model.reached(two);
    one.release();
    two.release();
    await Promise.all([first.finished("first"), second.finished("second")]);
    expect(first.events("assistant", mark).map((event) => event.text)).toEqual(["I am the first."]);
    expect(second.events("assistant").map((event) => event.text)).toEqual(["I am the second."]);
    expect(await second.tmux("display-message", "-p", "#{session_name}")).toBe(second.name);
  });
}
