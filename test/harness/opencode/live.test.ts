import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import harness from "../../../src/harness/opencode/index.ts";
import { KEYS } from "../../../src/harness/opencode/link.ts";
import {
  ask,
  call,
  held,
  openScene,
  plan,
  read,
  runWithPermission,
  type SessionHandle,
  say,
  sharedScene,
  write,
} from "../../rig/index.ts";
import { launch, pressUntil } from "./session.ts";

// What is particular to OpenCode, against the real program. The conformance suite has the rest.

describe("with a user's own settings", () => {
  const project = {
    permissions: [
      { action: "shell", resource: "*", effect: "allow" },
      { action: "shell", resource: "sleep *", effect: "allow" },
      { action: "shell", resource: "rm *", effect: "deny" },
    ],
    agents: { helper: { mode: "subagent", description: "Helps." } },
  };
  const tui = JSON.stringify({ session: { permissions: "autoaccept" }, keybinds: { "input.submit": "ctrl+s" } });
  const scene = sharedScene({
    harness: "opencode",
    git: true,
    files: { "opencode.json": JSON.stringify(project), "keep.txt": "kept\n", "shot.png": "not really" },
  });
  const tuiFile = () => join(scene.home.dir, ".config/opencode/cli.json");
  let job: SessionHandle;

  async function play(text: string, ...steps) {
    const mark = job.mark();
    scene.model.queue(...steps);
    await job.send(text);
    return mark;
  }

  beforeAll(async () => {
    writeFileSync(tuiFile(), tui);
    scene.model.queue(write("early.txt", "too soon"), plan("# Plan"));
    job = await launch(scene, "plan", "Plan it", "--model", "mock/m2", "--effort", "high");
  });

  test("an approved plan goes on in the build agent, though a person has picked the plan agent", async () => {
    await job.prompt("plan");

    await pressUntil(job, /Build · /, "BTab");
    await pressUntil(job, /┃ {2}Plan · /, "BTab");
    scene.model.queue(say("Built."));
    await job.acc("approve");
    await job.finished("Built.");
    await play("And then?", say("Still building."));
    await job.finished("Still building.");
    expect(scene.model.requests.at(-1)).toMatchObject({ model: "m2", effort: "high" });
    expect(job.stored).toMatchObject({ permissionMode: "default", model: "mock/m2", effort: "high" });
    expect(scene.read("early.txt")).toBeUndefined();
  });

  test("what the user denies stays denied, and their own subagents ask too", async () => {
    const helper = call("subagent", { agent: "helper", description: "Help", prompt: "Help" });
    const mark = await play("Clean up", runWithPermission("rm keep.txt"), helper, runWithPermission("touch helped"));
    expect((await job.prompt("permission")).calls).toEqual([{ kind: "command", command: "touch helped" }]);
    await job.acc("reject");
    expect((await job.event("finished", mark)).outcome).toBe("interrupted");
    expect([scene.read("keep.txt"), scene.read("helped")]).toEqual(["kept\n", undefined]);
  });

  test("a change of folder that would empty a file asks first", async () => {
    const mark = await play("Look around", runWithPermission("cd . > keep.txt"));
    expect((await job.prompt("permission")).calls).toEqual([{ kind: "command", command: "cd . > keep.txt" }]);
    await job.acc("reject");
    await job.event("finished", mark);
    expect(scene.read("keep.txt")).toBe("kept\n");
  });

  test("a paste and the submit key, landing on a permission, leave it waiting", async () => {
    await play("Touch it", runWithPermission("touch late"), say("Touched."));
    const prompt = await job.prompt("permission");
    await pressUntil(job, /Allow once/);
    await job.tmux("send-keys", "-l", "\x1b[200~yes\r\x1b[201~");
    // Keys are taken in order, so once the last has shown, the submit key has had its effect.
    await pressUntil(job, /minimize/, KEYS.submit.tmux, "C-f");
    expect([job.stored.prompt?.id, scene.read("late")]).toEqual([prompt.id, undefined]);

    await job.tmux("send-keys", "Enter");
    await job.finished("Touched.");
    expect(scene.read("late")).toBe("");
  });

  test("a rejection in the pane ends the turn, though no row says so", async () => {
    const mark = await play("Touch another", runWithPermission("touch unwanted"));
    await job.prompt("permission");
    await pressUntil(job, /Allow once/);
    await job.tmux("send-keys", "Escape");
    await job.event("finished", mark);
    expect(job.events("turn_end", mark)).toMatchObject([{ outcome: "interrupted" }]);
  });

  test("a message waits behind shell mode, and is not run", async () => {
    await pressUntil(job, /exit shell mode/, "!");
    scene.model.queue(say("Read as text."));
    expect((await job.json("send", "touch ran")).status).toBe("held");
    await job.tmux("send-keys", "Escape");
    await job.finished("Read as text.");
    expect(scene.read("ran")).toBeUndefined();
  });

  test.for([
    ["an image's path", "shot.png"],
    ["a long slash command", `/review ${"everything ".repeat(20)}twice`],
    ["indented lines", "    one\n    two\n    three"],
  ])("%s arrives as text", async ([name, text]) => {
    await play(text, say(`Got ${name}.`));
    await job.finished(`Got ${name}.`);
    expect(scene.model.requests.at(-1)?.userTexts.at(-1)).toContain(text);
  });

  test("a form that is too tall for the window, and half answered in the pane, gets the answer given", async () => {
    await job.tmux("resize-window", "-x", "60", "-y", "20");
    const options = Array.from({ length: 14 }, (_, i) => `Choice ${i + 1}`);
    await play("Ask me", ask({ header: "Pick", text: "Which?", options, multiple: true }), say("Noted."));
    await job.prompt("question");
    await pressUntil(job, /Choice/);
    await job.tmux("send-keys", "1", "2");
    await job.acc("form", '"3 12"');
    await job.finished("Noted.");
    expect(scene.model.requests.at(-1)?.toolResults.at(-1)?.text).toContain('="Choice 3, Choice 12"');
  });

  test("a subagent in the background keeps the job open", async () => {
    const slow = held(say("Helped."));
    scene.model.on("Take your time", slow);
    const helper = call("subagent", {
      agent: "helper",
      description: "Slow",
      prompt: "Take your time",
      background: true,
    });
    const mark = await play("Delegate", helper, say("Delegated."), say("All back."));
    await scene.until("the turn to end", () => job.stored.background === "subagent");
    expect(job.events("finished", mark)).toEqual([]);
    slow.release();
    await job.finished("All back.");
    expect(job.events("finished", mark)).toHaveLength(1);
  });

  test("rewind leaves the files as they are", async () => {
    await play("Write it", write("keep.txt", "changed\n"), say("Written."));
    await job.prompt("permission");
    await job.acc("approve");
    await job.finished("Written.");
    await job.acc("rewind", "1");
    await play("What now?", say("Rewound."));
    await job.finished("Rewound.");
    expect(scene.model.requests.at(-1)?.userTexts).not.toContain("Write it");
    expect(scene.read("keep.txt")).toBe("changed\n");
  });

  test("a fork works in its own folder, where auto asks only to leave it", async () => {
    const cwd = join(scene.home.root, "elsewhere");
    mkdirSync(cwd);
    scene.model.queue(runWithPermission("touch here"), read(join(scene.cwd, "keep.txt")));
    const fork = await launch(scene, "auto", "Go on", "--fork", "--resume", job.stored.conversationId, "--cwd", cwd);
    expect((await fork.prompt("permission")).title).toContain("outside the project");
    expect([scene.read(join(cwd, "here")), scene.read("here")]).toEqual(["", undefined]);
    await fork.acc("stop");
  });

  test("an interrupt stops a subagent in the background too", async () => {
    const slow = held(say("Never said."));
    scene.model.on("Take for ever", slow);
    const helper = call("subagent", {
      agent: "helper",
      description: "Slow",
      prompt: "Take for ever",
      background: true,
    });
    await play("Delegate again", helper, say("Delegated again."));
    await scene.until("the turn to end", () => job.stored.background === "subagent");
    await scene.model.reached(slow);
    // The parent is woken by the news, and would hang here if it were not stopped again.
    scene.model.on('state="cancelled"', held(say("Carrying on regardless.")));
    await job.acc("interrupt");
    expect(await job.state("idle")).toMatchObject({ background: null });
  });

  test("a megabyte arrives whole, and the user's settings files are as they were", async () => {
    const text = `${"A line of a very long log.\n".repeat(38_000)}The end.`;
    const mark = job.mark();
    scene.store.inbox.post(job.stored.id, { kind: "message", text }, "person");
    expect((await job.event("user", mark)).text === text).toBe(true);
    await job.acc("stop");
    expect(readFileSync(tuiFile(), "utf8")).toBe(tui);
    expect(scene.read("opencode.json")).toBe(JSON.stringify(project));
  });

  test("a conversation counts as open while a person's own OpenCode runs in its folder", async ({ onTestFinished }) => {
    const listed = () => harness.conversations({ env: scene.env, cwd: scene.cwd, limit: 5 });
    expect(await listed()).toMatchObject([{ id: job.stored.conversationId, title: "A scripted task", open: false }]);
    const window = scene.exec("opencode", ["--standalone"], { detached: true, reject: false });
    onTestFinished(() => void process.kill(-window.pid, "SIGKILL"));
    expect(await listed()).toMatchObject([{ open: true }]);
  });

  test("its models are listed", async () => {
    const query = { executable: "opencode", arguments: [], cwd: scene.cwd, env: scene.env };
    expect(await harness.models?.(query)).toEqual(["mock/m1", "mock/m2"]);
  });
});

test("without a login, the launch fails and says how to log in", async () => {
  const scene = await openScene({ harness: "opencode" });
  writeFileSync(join(scene.home.dir, ".config/opencode/opencode.json"), "{}");
  const { exitCode, all } = await scene.attempt("launch", "Hello");
  expect([exitCode, all]).toEqual([1, expect.stringContaining("opencode auth login")]);
});
