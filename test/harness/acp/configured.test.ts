import { appendFileSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { linkFiles } from "../../../src/harness/acp/link.ts";
import { EXIT } from "../../conformance/cast.ts";
import { enterUntil, typeInPane } from "../../conformance/person.ts";
import { openReceiver } from "../../operations/callbacks/receiver.ts";
import { sharedScene } from "../../rig/index.ts";

const command = [process.execPath, join(import.meta.dirname, "puppet.mjs")];
const settings = {
  defaultHarness: "puppet",
  harnesses: { puppet: { command }, locked: { command: [...command, "--logged-out"] } },
};
const scene = sharedScene({ settings, files: { "lines.txt": "one\ntwo\nthree\n" } });
const options = [
  { optionId: "always", name: "Always", kind: "allow_always" },
  { optionId: "once", name: "Once", kind: "allow_once" },
  { optionId: "no", name: "No", kind: "reject_once" },
];
const permission = (kind, rawInput) => ({ toolCall: { toolCallId: "c", title: "Act", kind, rawInput }, options });

async function launch(...flags: string[]) {
  const job = await scene.launch("hello", "--worktree", "off", ...flags);
  await job.finished("Heard hello");
  return job;
}

let first: ReturnType<typeof launch>;
const shared = () => {
  first ??= launch();
  return first;
};

/** Has the agent make a request. Gives a function that waits for the response that it got. */
async function request(job, method: string, params: object) {
  const mark = job.mark();
  await job.send(JSON.stringify({ method, params }));
  return async () => {
    const { result } = await job.event("finished", mark);
    await job.state("idle");
    return JSON.parse(result);
  };
}

test("delegated file access stays inside the folder, whatever links lead out of it", async () => {
  const job = await shared();
  const outside = `${scene.cwd}-sibling`;
  mkdirSync(outside);
  writeFileSync(join(outside, "private.txt"), "private");
  symlinkSync(outside, join(scene.cwd, "door"));
  symlinkSync(join(outside, "private.txt"), join(scene.cwd, "window"));
  symlinkSync(join(outside, "unborn.txt"), join(scene.cwd, "dangling"));
  symlinkSync("lines.txt", join(scene.cwd, "alias"));
  const use = async (verb, path, more = {}) =>
    (await request(job, `fs/${verb}_text_file`, { path: `${scene.cwd}/${path}`, ...more }))();

  expect(await use("read", "alias", { line: 2, limit: 1 })).toEqual({ content: "two\n" });
  scene.write("zeros.bin", "\0".repeat(6 * 2 ** 20));
  expect(await use("read", "zeros.bin")).toEqual({ error: expect.stringContaining("too large to send as text") });
  scene.write("long.txt", "x".repeat(16 * 2 ** 20 + 1));
  expect(await use("read", "long.txt")).toEqual({ error: expect.stringContaining("is over 16 MB") });
  await use("write", "new/deep.txt", { content: "made" });
  expect(scene.read("new/deep.txt")).toBe("made");

  const refused = { error: expect.stringContaining("outside the session's folder") };
  for (const path of ["../project-sibling/private.txt", "window"]) expect(await use("read", path)).toEqual(refused);
  for (const path of ["door/new/unborn.txt", "dangling"]) {
    expect(await use("write", path, { content: "x" })).toEqual(refused);
  }
  expect(["unborn.txt", "new"].filter((name) => existsSync(join(outside, name)))).toEqual([]);
});

test("the agent's words cannot drive the terminal", async () => {
  const job = await shared();
  await job.send(JSON.stringify({ say: "before\x1b]2;hijacked\x07\x1b[2J\x9b2J\rafter" }));
  await job.finished("after");
  expect(await job.tmux("display-message", "-p", "#{pane_title}")).not.toContain("hijacked");
  expect(await job.screen()).toMatch(/Heard hello.*before␛\]2;hijacked/s);
});

test("an order that is given again is carried out once, and an answer settles only its own prompt", async () => {
  const job = await shared();
  const give = (order) =>
    appendFileSync(linkFiles(scene.store.sessionDir(job.stored.id)).orders, `${JSON.stringify(order)}\n`);
  const mark = job.mark();
  for (const id of ["same", "same"]) give({ id, kind: "message", text: "twice" });
  await job.finished("Heard twice");
  const response = await request(job, "session/request_permission", permission("execute", { command: "make" }));
  await job.prompt("permission");
  give({ id: "stale", kind: "answer", key: "an earlier prompt", answer: { kind: "choose", index: 1 } });
  await job.acc("approve");
  expect((await response()).outcome.optionId).toBe("once");
  expect(job.events("user", mark)).toHaveLength(2);
});

test("a line that was begun before a prompt, or pasted, is a message and never the answer", async () => {
  const job = await shared();
  await typeInPane(job, "1");
  await request(job, "session/request_permission", permission("execute", { command: "make" }));
  const prompt = await job.prompt("permission");
  // Long enough for a line that began now to count as an answer.
  await sleep(600);
  await job.tmux("send-keys", "-l", "\x1b[200~\r2\r3\x1b[201~\r");
  await expect.poll(() => job.screen()).toContain("This waits until the turn has ended.");
  expect(job.stored.prompt?.id).toBe(prompt.id);
  await enterUntil(job, () => job.events("settled").some((event) => event.promptId === prompt.id));
  await job.finished("Heard 1\n2\n3");
});

test("a form's fields keep their types, and an answer that does not fit is refused", async () => {
  const job = await shared();
  const properties = { port: { type: "integer", maximum: 9999 }, tls: { type: "boolean" }, name: { type: "string" } };
  const requestedSchema = { type: "object", properties, required: ["port"] };
  const response = await request(job, "elicitation/create", { mode: "form", message: "Set it up", requestedSchema });
  await job.prompt("question");
  expect((await job.attempt("form", "skip, yes, skip")).all).toContain("Answer 1 cannot be skipped.");
  expect((await job.attempt("form", '"80000", yes, skip')).all).toContain("Answer 1 must be at most 9999.");
  await job.acc("form", '"8080", no, skip');
  expect(await response()).toEqual({ action: "accept", content: { port: 8080, tls: false } });
});

test("a launch warns that the agent cannot be made to ask", async () => {
  expect((await scene.json("launch", "--worktree", "off", "hello")).notes.join()).toContain("cannot make it ask");
});

test("acceptEdits grants plain edits in the folder once each, and asks about the rest", async () => {
  const job = await launch("--permission-mode", "acceptEdits");
  const edit = (path) => request(job, "session/request_permission", permission("edit", { path, content: "x" }));
  expect((await (await edit("lines.txt"))()).outcome.optionId).toBe("once");
  for (const path of ["../elsewhere.txt", ".git/hooks/pre-commit"]) {
    await edit(path);
    await job.prompt("permission");
    await job.acc("reject");
  }
});

test("an agent that is cut off for a message past the protocol's limit is reported so", async () => {
  const job = await launch();
  await job.send(JSON.stringify({ say: "x", times: 33 * 2 ** 20 }));
  expect((await job.event("ended")).lastLines).toContain("sent a message that is too large");
});

test("a run that stops at its time limit while a prompt waits counts as over, and shows no cost that it never had", async () => {
  const job = await launch();
  const task = JSON.stringify({
    method: "session/request_permission",
    params: permission("execute", { command: "ls" }),
  });
  await scene.acc("launch", "--resume", job.name, "--time-limit", "1h", task);
  await job.prompt("permission");
  const mark = job.mark();
  scene.store.sessions.update(job.stored.id, ({ unattended }) => ({
    unattended: { ...unattended, deadline: Date.now() },
  }));
  await job.event("finished", mark);

  const { url, posts } = await openReceiver();
  expect(await job.json("callback", url)).toMatchObject({ due: true });
  await expect.poll(() => posts[0]?.body.message).toContain("Stopped at the time limit");
  const { stdout } = await job.acc("digest");
  expect(stdout).toMatch(/awaiting\. Stopped at the time limit.* It asks for a permission/);
  expect(stdout).not.toContain("Cost");
});

test("an agent that dies is reported with its last lines, and a message resumes it without its history again", async () => {
  const job = await launch("--model", "LARGE");
  await job.attempt("send", JSON.stringify({ die: "out of memory" }));
  expect((await job.event("ended")).lastLines).toMatch(/out of memory\n.*exited with code 3/);
  await job.send("again");
  await job.finished("Heard again");
  expect(job.events("assistant").map((event) => event.text)).toEqual(["Heard hello", "Heard again"]);
  expect(job.stored.model).toBe("acme/large");
});

test.for([
  [["--harness", "locked"], /Authentication required.*Log in.*no token in the keychain/s],
  [["--model", "huge"], /no model "huge". It offers acme\/small, acme\/large/],
] as const)("a launch with %s fails and says why", async ([flags, reason]) => {
  const { exitCode, all } = await scene.attempt("launch", "--worktree", "off", ...flags, "hello");
  expect([exitCode, all]).toEqual([EXIT.failed, expect.stringMatching(reason)]);
});

test("agents are listed with their models, and one that is turned off is refused under each of its names", async () => {
  scene.configure({ ...settings, nativeAgents: { opencode: false, "acp-pi": false, qwen: true } });
  onTestFinished(() => scene.configure(settings));
  const { harnesses } = await scene.json("harnesses", "--models");
  const reports = Object.fromEntries(harnesses.map((report) => [report.id, report]));
  expect(reports).toMatchObject({
    opencode: {},
    qwen: { installed: false },
    puppet: { installed: true, models: ["acme/small", "acme/large"] },
    locked: { installed: true, models: [] },
  });
  expect(Object.keys(reports)).not.toContain("opencode-acp");
  for (const name of ["opencode-acp", "acp-opencode", "pi"]) {
    const { exitCode, all } = await scene.attempt("launch", "--harness", name, "hello");
    expect([exitCode, all]).toEqual([EXIT.refused, expect.stringContaining("turned off by the setting nativeAgents.")]);
  }
  expect((await scene.attempt("launch", "--harness", "acp-qwen", "hello")).all).toContain("Qwen Code is not installed");
});
