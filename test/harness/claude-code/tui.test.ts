import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { LOG_LAG_MS } from "../../../src/harness/claude-code/reading.ts";
import { timesTold } from "../../../src/rehearsal/model.ts";
import {
  ask,
  call,
  held,
  openScene,
  plan,
  runWithPermission,
  type SessionHandle,
  say,
  sharedScene,
  write,
} from "../../rig/index.ts";

// What only Claude Code has. The conformance suite holds the rest.

const scene = sharedScene({ harness: "claude-code" });
const WORDY = "Think of backups, of replicas and of what it all costs. ".repeat(5).trim();
const STORE = { header: "Store", text: `Which store? ${WORDY}`, options: [`Postgres. ${WORDY}`, "SQLite", "Redis"] };
const CHECKS = { header: "Checks", text: "Which checks?", options: [`Lint. ${WORDY}`, WORDY, "Fuzz"], multiple: true };
const NAME = { header: "Name", text: "What name?", options: ["Orchid", "Walnut"] };

let job: SessionHandle;
let cues = 0;

/** Plays a turn in the smallest window. `last` is its last request, and resolves once the job is at rest. */
async function play(...steps) {
  const text = `Chore ${++cues}.`;
  const end = say(`Chore ${cues} is done.`);
  scene.model.on(text, ...steps, end);
  if (job?.stored.state === "idle") await job.send(text);
  else job = await scene.launch(text, "--permission-mode", "default");
  await job.tmux("resize-window", "-x", "60", "-y", "20");
  const last = async () => {
    await job.finished(end.text);
    return scene.model.reached(end);
  };
  return { last };
}

async function pressInPane(key: string, shown: string | RegExp) {
  await job.tmux("send-keys", key);
  await expect.poll(() => job.screen()).toMatch(shown);
}

test("a form that overflows the window is taken over from a person who began it", async () => {
  const { last } = await play(ask(STORE, CHECKS, NAME));
  await job.prompt("question");
  await expect.poll(() => job.screen()).toContain("esc to cancel");
  // A dialog that has just been drawn drops keys.
  await sleep(500);
  await pressInPane("2", "[ ]");
  await pressInPane("2", "2. [✔]");
  await pressInPane("Up", /❯ \d\. \[.\] (Lint|Type)/);
  await job.acc("form", `3, "1 3", "${WORDY} ${WORDY} ${WORDY} ${WORDY}"`);
  const { text } = (await last()).toolResults.at(-1);
  expect(text).toContain(`"="Redis", "Which checks?"=""${CHECKS.options[0]}", Fuzz", "What name?"="${WORDY} `);
});

test("a watcher that is killed in the middle of a form leaves the rest to the next", async () => {
  const { last } = await play(ask(STORE, CHECKS, NAME));
  const prompt = await job.prompt("question");
  const answers = [{ picks: [], text: "Flat\nfiles" }, { picks: [1, 2], text: "Types" }, { picks: [] }];
  scene.store.inbox.post(
    job.stored.id,
    { kind: "answer", promptId: prompt.id, answer: { kind: "form", answers } },
    "person",
  );
  await expect.poll(() => job.screen(), { interval: 1 }).not.toContain("what it all costs.\n  ❯ 1. Postgres");
  await expect.poll(() => job.screen(), { interval: 1 }).toMatch(/\[.\]|Chore \d is done/);
  process.kill(job.stored.watcherPid, "SIGKILL");
  await expect.poll(async () => (await job.status()).state).toBe("idle");
  const { text } = (await last()).toolResults.at(-1);
  expect(text).toContain(`"="Flat\nfiles", "Which checks?"=""${WORDY}", Fuzz, Types"`);
  expect(text).not.toContain("What name?");
});

test("a form is answered through resizes, with text that ends in a backslash", async () => {
  const { last } = await play(ask(CHECKS, NAME));
  await job.prompt("question");
  const answered = job.acc("form", '"2 3", "C:\\"');
  await expect.poll(() => job.screen(), { interval: 1 }).toMatch(/\[✔\]|What name|is done/);
  for (const width of ["90", "120"]) await job.tmux("resize-window", "-x", width, "-y", "30");
  await answered;
  expect((await last()).toolResults.at(-1).text).toMatch(/Fuzz", "What name\?"="C:\\ ?"/);
});

test("a permission behind a draft is announced and answered, and the draft comes back", async () => {
  const command = held(runWithPermission("touch drafted.txt"));
  const { last } = await play(command);
  await pressInPane("mine", "❯\u00a0mine");
  command.release();
  expect((await job.prompt("permission")).calls).toMatchObject([{ command: "touch drafted.txt" }]);
  await job.acc("revise", `Not that. ${WORDY} ${WORDY} ${WORDY} ${WORDY}`);
  expect((await last()).toolResults.at(-1).text).toContain(`Not that. ${WORDY} ${WORDY} ${WORDY} ${WORDY}`);
  expect(scene.read("drafted.txt")).toBeUndefined();
  await expect.poll(() => job.screen()).toContain("❯\u00a0mine");
  await pressInPane("C-u", /^❯\s*$/m);
});

test("a subagent's permission shows its command, and interrupt stops the subagent", async () => {
  const hanging = held(say("Never said."));
  scene.model.on("Errand", runWithPermission("touch errand.txt"), hanging);
  const { last } = await play(call("Agent", { description: "Run", prompt: "Errand", run_in_background: true }));
  expect((await job.prompt("permission")).calls).toMatchObject([{ command: "touch errand.txt" }]);
  await job.acc("approve");
  await scene.model.reached(hanging);
  await scene.until("only the subagent to run", () => job.stored.background === "subagent");
  await job.acc("interrupt");
  await last();
});

test.for([
  ["a list", Array.from({ length: 40 }, (_, line) => `- Step ${line}\twith a tab`).join("\n")],
  ["a picture's name", "/tmp/nowhere/shot.png\nand shot.jpeg"],
  ["a direction override", "left \u202eright"],
  ["a placeholder's words", "It says [Pasted text #1 +9 lines] here"],
  ["only emoji", "👍"],
  ["a megabyte", "Ein langes Wort: 长 ".repeat(47_000).trim()],
])("a message with %s arrives whole", async ([name, text]) => {
  if (job?.stored.state !== "idle") await (await play()).last();
  const reply = say(`Read ${name}.`);
  const mark = job.mark();
  scene.model.queue(reply);
  scene.store.inbox.post(job.stored.id, { kind: "message", text }, "person");
  await job.finished(`Read ${name}.`);
  const arrived = text.replaceAll("\t", "    ").replace("\u202e", "");
  const heard = (await scene.model.reached(reply)).userTexts.find((said) => said.includes(arrived));
  expect(heard?.includes("pasted_content")).toBe(name === "a megabyte");
  expect(job.events("user", mark).map((event) => [event.text === arrived, event.typedInPane])).toEqual([
    [true, undefined],
  ]);
});

test("a plan behind a draft takes feedback that overflows the window", async () => {
  const first = held(plan("# First"));
  scene.model.on("Plan", first, plan("# Second"));
  const planner = await scene.launch("Plan", "--permission-mode", "plan");
  await planner.tmux("resize-window", "-x", "60", "-y", "20");
  await planner.tmux("send-keys", "mine");
  await expect.poll(() => planner.screen()).toContain("❯\u00a0mine");
  first.release();
  const prompt = await planner.prompt("plan");
  const feedback = `${"1. Yes\n".repeat(300)}The end.`;
  await planner.acc("revise", feedback);
  await scene.model.heard(feedback);
  expect((await planner.prompt("plan", prompt)).plan).toBe("# Second");
  expect(planner.events("prompt")).toHaveLength(2);
});

test("an unused fork, and a rewind, outlive a suspension", async () => {
  const source = await scene.launch("First", "--permission-mode", "default");
  await source.finished("Done.");
  scene.model.on("Second", say("To be forgotten."));
  await source.send("Second");
  await source.finished("To be forgotten.");
  await source.acc("rewind", "1", "--fork", "--name", "fork");
  const fork = scene.session("fork");
  await fork.acc("suspend");
  await fork.send("Third");
  expect((await scene.model.heard("Third")).assistantTexts).toEqual(["Done."]);
  expect(fork.events("prompt")).toEqual([]);
});

test("dialogs are read beside the diff pane, which the first edit opens in a wide window", async () => {
  const scene = await openScene({ harness: "claude-code", git: true });
  const command = "touch '项目 │ 🚀.txt'";
  scene.model.on("Edit", write("README.md", "❯ 1. Yes │ No\n".repeat(60)), say("Edited."));
  scene.model.on("Ask", runWithPermission(command), ask(NAME, CHECKS), say("Asked."));
  const job = await scene.launch("Edit", "--permission-mode", "acceptEdits", "--worktree", "off");
  await job.finished("Edited.");
  await expect.poll(() => job.screen()).toMatch(/│.*✕/);

  await job.tmux("send-keys", "BTab", "BTab");
  await job.send("Ask");
  const { title, calls, choices } = await job.prompt("permission");
  expect([title, calls[0].command, choices[0].label]).toEqual(["Bash command", command, "Yes"]);
  await job.acc("approve");
  await job.prompt("question");
  await job.acc("form", '"Fern", 3');
  await job.finished("Asked.");
  await scene.model.heard('"What name?"="Fern", "Which checks?"="Fuzz"');
  expect((await job.attempt("rewind", "3")).all).toContain("can take back 2");
});

test("a missing login ends the session with what to do", async () => {
  const scene = await openScene({ harness: "claude-code" });
  delete scene.env.CLAUDE_CODE_OAUTH_TOKEN;
  await scene.attempt("launch", "--name", "job", "Go");
  expect(await scene.session("job").event("ended")).toMatchObject({
    reason: expect.stringContaining("log in"),
    lastLines: expect.stringContaining("Not logged in"),
  });
});

test("a held message that keeps a dialog back arrives once, and is not left in the box", async () => {
  const first = held(runWithPermission("touch first"));
  const { last } = await play(first, runWithPermission("touch second"));
  await scene.model.reached(first);
  await job.tmux("send-keys", "-l", "half of a");
  await expect.poll(() => job.screen()).toContain("half of a");
  first.release();
  const prompt = await job.prompt("permission");
  // As if the dialog had come between two of its pastes.
  const { inbox } = scene.store;
  const request = inbox.post(job.stored.id, { kind: "message", text: "half of a message" }, "person");
  inbox.saveCheckpoint(request.id, { stage: "pasting" });
  await job.acc("approve");
  await job.prompt("permission", prompt);
  await job.acc("approve");
  await last();
  await job.send("One more");
  expect(timesTold(await scene.model.heard("One more"), "half of a")).toBe(1);
  await job.acc("wait");
  expect(await job.screen()).not.toContain("❯\u00a0half");
});

test("a permission is announced once, though a slow disk holds up the live state", async () => {
  const scene = await openScene({ harness: "claude-code" });
  // Claude Code writes to a folder of its own, whose live state reaches the watcher's only while the disk keeps up.
  const [own, watched] = [join(scene.home.root, "slow", ".claude"), join(scene.home.dir, ".claude")];
  for (const dir of [join(own, "sessions"), join(watched, "projects")]) mkdirSync(dir, { recursive: true });
  symlinkSync(join(watched, "projects"), join(own, "projects"));
  cpSync(join(scene.home.dir, ".claude.json"), join(own, ".claude.json"));
  const wrapper = join(own, "claude");
  writeFileSync(wrapper, `#!/bin/sh\nCLAUDE_CONFIG_DIR='${own}' exec claude "$@"\n`, { mode: 0o755 });
  scene.configure({ harnesses: { "claude-code": { command: [wrapper] } } });
  const isLive = (path: string) => /(sessions|\/\d+\.json)$/.test(path);
  const keepUp = () => cpSync(join(own, "sessions"), join(watched, "sessions"), { recursive: true, filter: isLive });
  let disk = setInterval(keepUp, 20);
  onTestFinished(() => clearInterval(disk));

  scene.model.on("Build", plan("# Plan"), runWithPermission("touch built"));
  const job = await scene.launch("Build", "--permission-mode", "plan", "--plan-approval", "ask");
  await job.prompt("plan");
  await sleep(LOG_LAG_MS);
  clearInterval(disk);
  await job.acc("approve");
  const { id } = await job.prompt("permission");
  await job.event("tool");
  disk = setInterval(keepUp, 20);
  await job.acc("reject", "--prompt", id);
  expect(job.events("prompt").map(({ prompt }) => prompt.kind)).toEqual(["plan", "permission"]);
  expect(job.events("settled").map(({ by }) => by)).toEqual(["person", "person"]);
});
