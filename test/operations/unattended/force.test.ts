import { expect, test } from "vitest";
import { apiError, ask, held, run, runWithPermission, say, sharedScene, tasks } from "../../rig/index.ts";

const scene = sharedScene({ harness: "claude-code", git: true });

test("open tasks and a failed turn are continued, until the agent has finished", async () => {
  const ending = [tasks({ title: "Write the index", status: "completed" }), say("All written.\n\nDONE")];
  scene.model.on(
    "write the docs",
    ask({ header: "Tone", text: "Which tone?", options: ["Dry", "Warm"] }),
    tasks({ title: "Write the index", status: "pending" }),
    say("DONE"),
  );
  // Claude Code tries a refused request again in several ways, so all fail until it is told to continue.
  scene.model.respond(({ userTexts }) => {
    const told = userTexts.join().split("- Write the index").length - 1;
    if (told !== 2) return told === 1 ? apiError(400, "Try later") : undefined;
    return ending.shift();
  });
  const job = await scene.launch("write the docs", "--force");
  expect(await job.event("finished")).toMatchObject({ outcome: "completed", result: "All written.\n\nDONE" });
  await scene.model.heard("Choose what you judge best");
  await scene.model.heard("- Write the index");
  expect(job.events("decision").map(({ data }) => data.decision)).toEqual([
    "Continue 1 of 5. Still open: Write the index.",
    expect.stringMatching(/^Continue 2 of 5. The turn failed: .*Try later/),
  ]);
  await job.acc("stop");
});

test("a permission waits for a person, and their interrupt ends the continuing", async () => {
  const thinking = held(say("Never said."));
  scene.model.on("touch it", runWithPermission("touch granted"), thinking);
  const job = await scene.launch("touch it", "--force", "--permission-mode", "default");
  expect((await job.prompt("permission")).audience).toBe("person");
  expect((await scene.json("digest")).sessions[0]).toMatchObject({ name: job.name, verdict: "awaiting" });
  expect(scene.read("granted")).toBeUndefined();

  await job.acc("approve");
  await scene.model.reached(thinking);
  await job.tmux("send-keys", "Escape");
  expect(await job.event("finished")).toMatchObject({ outcome: "interrupted" });
  expect(job.events("user")).toHaveLength(1);
  await job.acc("stop");
});

test("a budget stops the agent in mid-turn, until a person removes it", async () => {
  scene.model.on("spend", { ...run("echo one"), usage: { output: 100_000 } }, held(say("Never said.")));
  await scene.acc("goal", "start", "--name", "costly", "--force", "--budget", "0.5", "spend");
  const job = scene.session("costly");
  const { outcome, reason } = await job.event("finished");
  expect(outcome).toBe("failed");
  expect(reason).toMatch(/^Stopped at the budget of \$0\.50, with \$\d+\.\d\d spent\.$/);
  expect(job.stored).toMatchObject({ state: "suspended", pane: null });
  expect((await scene.json("tick")).resumed).toEqual([]);
  expect((await job.attempt("goal edit")).all).toContain("would stop again at once");

  const mark = job.mark();
  scene.model.on("wrap up", say("DONE"));
  await job.acc("goal edit", "--budget", "0", "wrap up");
  expect(await job.event("finished", mark)).toMatchObject({ outcome: "completed" });
  await job.acc("stop");
});

test("a run is carried on by the tick after a reboot", async () => {
  const cutOff = held(say("Never said."));
  scene.model.on("work all night", run("echo started"), cutOff, say("DONE"));
  const job = await scene.launch("work all night", "--force");
  await scene.model.reached(cutOff);
  const { watcherPid, pane, id } = job.stored;
  process.kill(watcherPid, "SIGKILL");
  await scene.until("the watcher's death", () => !scene.store.locks.isHeld(`watcher-${id}`));
  process.kill(pane.pid, "SIGKILL");
  await job.tmux("kill-pane");

  const ticks = await Promise.all([scene.json("tick"), scene.json("tick")]);
  expect(ticks.flatMap(({ resumed }) => resumed)).toEqual([job.name]);
  expect(await job.event("finished")).toMatchObject({ outcome: "completed" });
  expect((await scene.model.heard("was restarted")).userTexts.join()).toContain("work all night");
  await job.acc("stop");
});

test("a harness that crashes is restarted, but a pane that someone kills ends the run", async () => {
  const [first, second] = [held(say("Never said.")), held(say("Never said."))];
  scene.model.on("crash", run("echo started"), first, second);
  const job = await scene.launch("crash", "--force");
  await scene.model.reached(first);
  process.kill(job.stored.pane.pid, "SIGKILL");
  await scene.model.reached(second);
  await job.event("user", (await job.event("decision")).seq);
  expect(job.events("finished")).toEqual([]);

  await scene.until("the message's receipt", () => !scene.store.locks.isHeld(`resume-run-${job.stored.id}`));
  await job.tmux("kill-pane");
  expect(await job.event("finished")).toMatchObject({ outcome: "failed", reason: expect.stringContaining("killed") });
  expect((await scene.acc("tick")).stdout).toBe("");
});

test("a silent agent is nudged, then restarted", async () => {
  scene.configure({ nudgeAfterSec: 2, recoverAfterSec: 4 });
  const restarted = ({ userTexts }) => userTexts.join().includes("was restarted");
  scene.model.respond((request) => (restarted(request) ? say("DONE") : held(say("Never said."))));
  const job = await scene.launch("hang", "--force");
  // The next watcher gets the usual patience, so a slow restart is no second stall.
  scene.configure({});
  expect(await job.event("finished")).toMatchObject({ outcome: "completed" });
  expect(job.events("stall").slice(0, 2)).toMatchObject([{ data: { kind: "nudge" } }, { data: { kind: "recover" } }]);
  expect(job.stored.unattended.continues).toBe(0);
});
