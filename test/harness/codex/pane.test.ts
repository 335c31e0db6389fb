import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { MAX_MESSAGE_BYTES } from "../../../src/core/limits.ts";
import harness from "../../../src/harness/codex/index.ts";
import { SUBMIT } from "../../../src/harness/codex/keys.ts";
import { composer } from "../../../src/harness/codex/typing/composer.ts";
import { sendMessage } from "../../../src/harness/shared/composer.ts";
import {
  ask,
  call,
  edit,
  held,
  openScene,
  plan,
  run,
  runWithPermission,
  type SessionHandle,
  say,
  sharedScene,
  write,
} from "../../rig/index.ts";
import { recorded } from "./recorded.ts";
import { record } from "./recorder.ts";

// What is particular to Codex. `RECORD=1` renews the readers' fixtures from these runs.

const scene = sharedScene({ harness: "codex", git: true, files: { "notes.txt": "alpha\nbeta\n" } });
const launch = (where, mode: string, task: string, ...flags: string[]) =>
  where.launch(task, "--permission-mode", mode, "--plan-approval", "ask", "--worktree", "off", ...flags);
const settingsFile = (where) => join(where.home.dir, ".codex", "config.toml");
const STORE = { header: "Store", text: "Which store?", options: ["Postgres", "SQLite"] };
const NAME = { header: "Name", text: "Which name?", options: ["Orchid", "Walnut"] };

async function paste(job: SessionHandle, text: string) {
  await job.tmux("set-buffer", text);
  await job.tmux("paste-buffer", "-p", "-d");
}

/** Sends a message as if every check had been fooled: each look shows an input box, and no key is held back. */
async function sendBlind(job: SessionHandle) {
  const pressed = [];
  const typist = {
    screen: recorded("idle").screen,
    reading: { state: "idle" },
    logged: [],
    save() {},
    until: async (_, check) => check(),
    within: async (_, check) => check(),
    async paste(text) {
      await paste(job, text);
      typist.screen = recorded("draft").screen;
      return true;
    },
    pasteIfShown: (_, text) => typist.paste(text),
    async pressIfShown(_, ...keys) {
      pressed.push(await job.tmux("send-keys", ...keys));
      return true;
    },
  };
  await sendMessage(typist, composer, "1 y first line\nsecond line");
  expect(pressed).toHaveLength(1);
}

/** Keys are handled in order, so once the focus has moved, all that came before has had its effect. */
async function showStillOpen(job: SessionHandle) {
  await job.tmux("send-keys", "Down");
  await expect.poll(() => job.screen()).toMatch(/› 2\. /);
  await job.tmux("send-keys", "Up");
  await expect.poll(() => job.screen()).toMatch(/› 1\. /);
}

describe("one session, from its plan on", () => {
  let job: SessionHandle;

  test("the submit key answers no form, and a stray paste is cleared from it", async () => {
    scene.model.on("Plan it", ask(STORE, NAME), plan("# The plan\n\n1. Do it."));
    job = await launch(scene, "plan", "Plan it", "--effort", "ultra", "--model", "openai/gpt-6-sol");
    const prompt = await job.prompt("question");
    await record(job, "form");
    await job.tmux("send-keys", SUBMIT.tmux);
    await showStillOpen(job);
    await paste(job, "stray words");
    await expect.poll(() => job.screen()).toContain("stray words");
    await record(job, "form-note");
    // As a watcher leaves it that is killed in the middle: a note on one question, and the next in view.
    await job.tmux("send-keys", SUBMIT.tmux);
    await expect.poll(() => job.screen()).toContain("Question 2/2");

    await job.acc("form", "--prompt", prompt.id, "2, skip");
    await job.prompt("plan");
    expect(scene.model.requests.at(-1)).toMatchObject({ model: "gpt-6-sol" });
    expect(JSON.parse(scene.model.requests.at(-1).toolResults.at(-1).text).answers).toEqual({
      question_0: { answers: ["SQLite"] },
      question_1: { answers: [] },
    });
  });

  test("a message that is typed blind approves no plan", async () => {
    await record(job, "plan");
    await sendBlind(job);
    await showStillOpen(job);
    scene.model.queue(runWithPermission("touch granted.txt"), say("Touched."));
    await job.acc("approve");
  });

  test("nor a command, which Enter does grant", async () => {
    const prompt = await job.prompt("permission");
    expect(prompt.choices.map(({ effect }) => effect)).toEqual(["once", "wider", "deny"]);
    await record(job, "approve-command");
    await sendBlind(job);
    await showStillOpen(job);
    expect(scene.read("granted.txt")).toBeUndefined();

    await job.tmux("send-keys", "Enter");
    await job.finished("Touched.");
    expect(scene.read("granted.txt")).toBe("");
    await record(job, "idle");
  });

  test("an edit is shown before it is made, and can be allowed for the rest of the run", async () => {
    scene.model.on("Edit it", edit("notes.txt", "beta", "gamma"), edit("notes.txt", "gamma", "delta"), say("Edited."));
    await job.send("Edit it");
    expect((await job.prompt("permission")).calls).toEqual([
      { kind: "edit", path: "notes.txt", changes: [{ before: "beta\n", after: "gamma\n" }] },
    ]);
    await record(job, "approve-edit");
    await job.acc("approve", "--always");
    await job.finished("Edited.");
    expect(scene.read("notes.txt")).toBe("alpha\ndelta\n");
    await record(job, "edited");
  });

  test("at 60x20, a command that the dialog cuts off is shown whole, and the hidden choice works", async () => {
    const command = `${"a=$((1+2)); echo '<' \"`pwd`\" ~ | cat > /dev/null\n".repeat(40)}touch hidden.txt`;
    await job.tmux("resize-window", "-x", "60", "-y", "20");
    scene.model.on("Run a lot", runWithPermission(command));
    await job.send("Run a lot");
    expect((await job.prompt("permission")).calls).toMatchObject([{ command }]);
    await record(job, "approve-long-command-small");
    await job.acc("reject");
    await job.state("idle");
    expect(scene.read("hidden.txt")).toBeUndefined();
  });

  test("questions that the agent does not stop for are a form too", async () => {
    const questions = [
      { title: "Tabs or spaces?", options: ["Tabs", "Spaces"] },
      { title: "Which licence?", options: ["MIT", "ISC"] },
      { title: "Any deadline?" },
      { title: "Which colour?", options: ["Red", "Blue"] },
    ];
    // Codex abandons this response for the answers, and never learns its cost.
    const working = held({ ...say("Working on."), usage: { input: 0, output: 0, cacheRead: 0 } });
    scene.model.on("Ask aside", call("request_user_input_async", { questions }), working, say("Noted."));
    await job.send("Ask aside");
    expect((await job.prompt("question")).questions.map(({ text }) => text)).toEqual(
      questions.map(({ title }) => title),
    );
    await record(job, "asides-small");
    await job.acc("form", '2, "1 of each", "Friday", skip');
    await record(job, "working-small");
    working.release();
    await job.finished("Noted.");
    const answers = scene.model.requests.at(-1).userTexts.flatMap((text) => /"answer":"(.*?)"/.exec(text)?.[1] ?? []);
    expect(answers).toEqual(["Spaces", "1 of each", "Friday"]);
    expect(job.events("user").at(-1).text).toBe("Ask aside");
    await job.tmux("resize-window", "-x", "160", "-y", "50");
  });

  test("a draft with a long paste in it comes back whole, and a path to a picture stays text", async () => {
    const pasted = "word ".repeat(400).trim();
    const picture = join(scene.cwd, "dot.gif");
    appendFileSync(picture, "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7", "base64");
    await paste(job, "first line\nsecond line ");
    await paste(job, pasted);
    await expect.poll(() => job.screen()).toContain("[Pasted Content");
    await record(job, "draft");
    scene.model.queue(say("No picture."), say("Draft read."));
    await job.send(picture);
    await job.finished("No picture.");
    expect(scene.model.requests.at(-1).userTexts.at(-1)).toBe(picture);

    await job.tmux("send-keys", SUBMIT.tmux);
    await job.finished("Draft read.");
    expect(job.events("user").at(-1).text).toBe(`first line\nsecond line ${pasted}`);
  });

  test("a menu that a person opens is relayed, and can be answered or closed", async () => {
    await paste(job, "/review ");
    await job.tmux("send-keys", SUBMIT.tmux);
    expect(await job.prompt("dialog")).toMatchObject({ text: "Select a review preset", options: { length: 4 } });
    await record(job, "menu");
    scene.model.queue({ ...say("Looks fine."), usage: { output: 70_000 } });
    await job.acc("approve", "--choice", "2");
    await job.finished("Looks fine.");
  });

  test("a review's cost is counted, and the user's settings gain no trusted folder", async () => {
    expect((await job.status()).usage.tokens).toEqual(scene.model.usage());
    expect(readFileSync(settingsFile(scene), "utf8")).not.toContain("trust");
  });

  test("a message of the largest size arrives whole", async () => {
    const text = "1234567\n".repeat(MAX_MESSAGE_BYTES / 8).replace(/\n$/, ".");
    scene.model.queue(say("That was long."));
    scene.store.inbox.post(job.stored.id, { kind: "message", text }, "person");
    await job.finished("That was long.");
    expect(scene.model.requests.at(-1).userTexts.at(-1) === text).toBe(true);
  });

  test("a conversation is open for as long as its program runs", async () => {
    const query = { env: scene.env, limit: 5, cwd: scene.cwd };
    const conversation = { id: job.stored.conversationId, cwd: scene.cwd, title: "Rehearsal" };
    expect(await harness.conversations(query)).toMatchObject([{ ...conversation, open: true }]);
    await job.acc("stop");
    expect(await harness.conversations(query)).toMatchObject([{ ...conversation, open: false }]);
  });
});

test("a plan can be approved into a wider mode, which a resume keeps", async () => {
  scene.model.on("Plan widely", plan("# Wide plan"), write("wide.txt", "built\n"), say("Built."));
  const job = await launch(scene, "plan", "Plan widely");
  const { id } = await job.prompt("plan");
  const answer = { kind: "approve", mode: "bypassPermissions" } as const;
  scene.store.inbox.post(job.stored.id, { kind: "answer", promptId: id, answer }, "person");
  await job.finished("Built.");
  expect(scene.read("wide.txt")).toBe("built\n");

  await job.acc("suspend");
  scene.model.on("Go on", runWithPermission("touch ../outside.txt"), say("Went on."));
  await job.send("Go on");
  await job.finished("Went on.");
  expect(scene.read("../outside.txt")).toBe("");
  expect(job.stored.permissionMode).toBe("bypassPermissions");
  expect(job.events("prompt")).toHaveLength(1);
  await job.acc("stop");
});

test("auto leaves a request to Codex's own reviewer", async () => {
  scene.model.on("Be guarded", runWithPermission("touch ../reviewed.txt"), say("Reviewed."));
  const job = await launch(scene, "auto", "Be guarded");
  await job.finished("Reviewed.");
  expect([scene.read("../reviewed.txt"), job.stored.permissionMode, job.events("prompt")]).toEqual(["", "auto", []]);
  expect(scene.model.sideCalls.at(-1).userTexts.join()).toContain("reviewed.txt");
  await job.acc("stop");
});

test("acceptEdits edits unasked, and a stop in the middle of a command leaves nothing behind", async () => {
  const before = readdirSync(scene.cwd);
  scene.model.on("Write and wait", write("made.txt", "made\n"), run("rm made.txt; sleep 100"));
  const job = await launch(scene, "acceptEdits", "Write and wait");
  await job.event("tool", 0, ({ call }) => call.kind === "command");
  await expect.poll(() => scene.read("made.txt")).toBeUndefined();
  expect([job.stored.permissionMode, job.events("prompt")]).toEqual(["acceptEdits", []]);
  await job.acc("stop");
  expect(readdirSync(scene.cwd)).toEqual(before);
});

test("a user's own set-up: distrusted folders, Vim mode, known colours and an MCP server", async () => {
  const own = await openScene({ harness: "codex", git: true });
  const server = JSON.stringify([join(import.meta.dirname, "tool-server.mjs")]);
  const settings = `
    [projects."/elsewhere"]
    trust_level = "untrusted"
    [mcp_servers.parrot]
    command = "node"
    args = ${server}
    required = true`;
  appendFileSync(settingsFile(own), settings);
  own.model.on("Hello", say("Hello to you."));
  // Codex asks for the terminal's colours as it starts, and tmux tells them if the pane has its own.
  own.write(
    "codex",
    '#!/bin/sh\nprintf "\\033]10;#eeeeee\\007\\033]11;#101010\\007"\nexec codex "$@" -c tui.vim_mode_default=true\n',
  );
  own.configure({ harnesses: { codex: { command: ["sh", join(own.cwd, "codex")] } } });
  const job = await launch(own, "default", "Hello");
  expect(await job.prompt("dialog")).toMatchObject({ text: expect.stringContaining("Trust this folder?") });
  await record(job, "trust");
  await job.acc("approve", "--choice", "1");
  await job.finished("Hello to you.");
  expect(await job.screen()).not.toContain("────");
  await record(job, "idle-shaded");

  const repeat = () => call("exec", 'text(await tools.mcp__parrot__repeat({ word: "hello" }))');
  own.model.on("Repeat", repeat(), say("Repeated."), repeat(), held(say("Never said.")));
  await job.send("Repeat");
  await job.prompt("permission");
  await record(job, "approve-tool");
  await job.acc("approve");
  await job.finished("Repeated.");
  expect(own.model.requests.at(-1).toolResults.at(-1).text).toContain("hello!");

  await job.send("Repeat");
  await job.prompt("permission");
  await job.acc("reject");
  await job.state("idle");
  expect(job.events("tool_result").filter(({ ok }) => ok)).toHaveLength(1);

  await job.acc("rewind", "2");
  await job.send("And now?");
  expect((await own.model.heard("And now?")).assistantTexts).toEqual(["Hello to you."]);
});

test("a missing login ends the launch, and says what to do", async () => {
  const own = await openScene({ harness: "codex" });
  own.env.CODEX_HOME = own.cwd;
  const { exitCode, all } = await own.attempt("launch", "--worktree", "off", "Hello");
  expect([exitCode, all]).toEqual([1, expect.stringContaining("codex login")]);
});
