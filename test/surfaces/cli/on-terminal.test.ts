import { expect, test } from "vitest";
import { ask, held, plan, runWithPermission, say, sharedScene } from "../../rig/index.ts";
import { onTerminal } from "./terminal.ts";

const scene = sharedScene({ harness: "claude-code", git: true });

test("launch asks its questions there: a form, a plan, a permission and the merge", async () => {
  const form = ask(
    { header: "Store", text: "Which store?", options: ["SQLite", "Postgres"] },
    { header: "Extras", text: "Which extras?", options: ["Auth", "Logs"], multiple: true },
  );
  scene.model.on(
    "build it",
    form,
    plan("# First plan"),
    plan("# Second plan"),
    runWithPermission("touch made.txt"),
    say("Built."),
  );
  const terminal = await onTerminal(scene, ["launch", "--name", "asked", "build it"]);

  await terminal.shows("Type one answer for each question");
  await terminal.type("7, 1");
  await terminal.shows("Answer 1 names option 7");
  await terminal.type("postgres, 1 2");
  await terminal.shows("First plan");
  await terminal.type("make it smaller");
  await terminal.shows("Second plan");
  await terminal.type("1");
  await terminal.shows("[3] No");
  expect(await terminal.screen()).toContain("│ touch made.txt");
  await terminal.type("y");
  await terminal.shows("[1] Merge");
  expect((await scene.acc("status")).stdout).toContain("acc merge -s asked");
  await terminal.type("merge");
  await terminal.shows("exit 0");
  expect(scene.read("made.txt")).toBe("");
  await scene.session("asked").acc("stop");
});

test("Ctrl-C leaves the worker running, and attach works from inside another tmux", async () => {
  const reply = held(say("Still here."));
  scene.model.on("take your time", reply);
  const job = scene.session("left");
  const launch = await onTerminal(scene, ["launch", "--name", "left", "--worktree", "off", "take your time"]);
  await launch.shows("› take your time");
  await launch.press("C-c");
  await launch.shows("exit 0");
  reply.release();
  await job.finished("Still here.");

  const attached = await onTerminal(scene, ["attach", "left"]);
  await attached.shows("Still here.");
  await attached.press("C-b", "d");
  await attached.shows("exit 0");
  expect((await job.acc("attach")).stdout).toContain(`tmux`);
});

test("a yes typed before the question was shown approves nothing", async () => {
  scene.model.on("be hasty", runWithPermission("touch hasty.txt"));
  const flags = ["--name", "hasty", "--worktree", "off", "--permission-mode", "default"];
  const terminal = await onTerminal(scene, ["launch", ...flags, "be hasty"], { typedAhead: "y\r" });
  await terminal.shows("[3] No");
  await terminal.press("C-d");
  await terminal.shows("exit 0");
  expect(scene.session("hasty").events("settled")).toEqual([]);
  expect(scene.read("hasty.txt")).toBeUndefined();
  await scene.session("hasty").acc("stop");
});

test("--detach returns while the agent works", async () => {
  scene.model.on("never ends", held(say("Never.")));
  await (await onTerminal(scene, ["launch", "--detach", "--name", "away", "--worktree", "off", "never ends"])).shows(
    "exit 0",
  );
  expect(scene.session("away").stored.state).toBe("working");
});

test.each([
  [[], true],
  [["NO_COLOR=1"], false],
])("with %j, colour is %s", async (variables, coloured) => {
  const terminal = await onTerminal(scene, ["--help"], { variables });
  await terminal.shows("exit 0");
  expect((await terminal.screen("-e")).includes("\x1b[")).toBe(coloured);
});
