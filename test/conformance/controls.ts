import { expect, test } from "vitest";
import { held, run, say } from "../rig/index.ts";
import { type Cast, EXIT, timesTold } from "./cast.ts";

export function controls(cast: Cast) {
  const { scene } = cast;

  /** A turn that has shown some output, and now hangs. */
  async function busyTurn() {
    const hanging = held(say("This was cut off."));
    const turn = await cast.turn(run("echo busy"), hanging);
    await scene.model.reached(hanging);
    return turn;
  }

  test("interrupt ends the turn", async () => {
    const { job, mark } = await busyTurn();
    await job.acc("interrupt");
    expect((await job.event("turn_end", mark)).outcome).toBe("interrupted");
    await job.state("idle");
    await cast.converse(job);
    expect(job.events("turn_end", mark).map((event) => event.outcome)).toEqual(["interrupted", "completed"]);
  });

  test("a turn interrupted before any output does not leak into the next message", async () => {
    const hanging = held(say("This never came."));
    const { job, text: first } = await cast.turn(hanging);
    await scene.model.reached(hanging);
    await job.acc("interrupt");
    await job.state("idle");
    const mark = job.mark();
    await cast.converse(job);
    expect(job.events("user", mark)).toMatchObject([{ text: expect.not.stringContaining(first) }]);
  });

  test("send --interrupt replaces the running turn", async () => {
    const { job, mark } = await busyTurn();
    await job.acc("send", "--interrupt", cast.cue(say("Changed course.")));
    await job.finished("Changed course.");
    expect(job.events("turn_end", mark).map((event) => event.outcome)).toEqual(["interrupted", "completed"]);
  });

  test(`a message sent while the agent works arrives once, ${cast.can("steer") ? "in" : "after"} that turn`, async () => {
    const working = held(run("echo working"));
    const { job, mark } = await cast.turn(working);
    await scene.model.reached(working);
    const remark = "Mind the tabs while you are at it";
    await job.send(remark);
    working.release();
    await scene.model.heard(remark);
    const heard = await job.event("user", mark, (event) => event.text.includes(remark));
    await job.event("finished", heard.seq);
    expect(job.events("turn_end", mark)).toHaveLength(cast.can("steer") ? 1 : 2);
    expect(timesTold((await cast.converse(job)).request, remark)).toBe(1);
    expect(job.events("user", mark).filter((event) => event.text.includes(remark))).toEqual([heard]);
    expect(heard.typedInPane).toBeFalsy();
  });

  cast.testWith("compact")("compact shortens the conversation, which goes on", async () => {
    const job = await cast.shared();
    const { reply } = await cast.converse(job);
    const [oldest] = (await cast.converse(job)).request.assistantTexts;
    const mark = job.mark();
    await job.acc("compact");
    await job.event("compacted", mark);
    await job.state("idle");
    const { request } = await cast.converse(job);
    expect(request.assistantTexts).not.toContain(oldest);
    expect(job.events("assistant", mark).map((event) => event.text)).not.toContain(reply);
  });

  cast.testWith("review").for([
    ["uncommitted changes", ["--uncommitted"]],
    ["the branch", ["--base", "main"]],
    ["a commit", ["--commit", "HEAD"]],
  ] as const)("review of %s ends with the findings", async ([what, flags]) => {
    const job = await cast.shared();
    await cast.converse(job);
    scene.write("notes.txt", `changed for the review of ${what}\n`);
    const mark = job.mark();
    scene.model.queue(say(`Nothing is wrong in ${what}.`));
    await job.acc("review", ...flags);
    expect((await job.event("finished", mark)).result).toContain(`Nothing is wrong in ${what}.`);
  });

  const REFUSALS = {
    compact: ["compact"],
    review: ["review", "--uncommitted"],
    rewind: ["rewind", "1"],
    fork: ["fork"],
    resume: ["suspend"],
  } as const;
  for (const [capability, [verb, ...args]] of Object.entries(REFUSALS)) {
    if (cast.can(capability as keyof typeof REFUSALS)) continue;
    test(`${verb} is refused, because the harness cannot ${capability}`, async () => {
      const job = await cast.shared();
      const { exitCode, all } = await job.attempt(verb, ...args);
      expect([exitCode, all]).toEqual([EXIT.refused, expect.stringContaining(cast.harness.title)]);
      expect(job.stored.state).toBe("idle");
    });
  }

  for (const [capability, ...flags] of [
    ["plan", "--permission-mode", "plan"],
    ["effort", "--effort", "high"],
  ] as const) {
    if (cast.can(capability)) continue;
    test(`a launch that asks for ${capability} is refused`, async () => {
      const { exitCode, all } = await scene.attempt("launch", "--worktree", "off", ...flags, "Do it");
      expect([exitCode, all]).toEqual([EXIT.refused, expect.stringContaining(cast.harness.title)]);
    });
  }
}
