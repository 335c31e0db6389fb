import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { chooseModel, choosePlanReviewer } from "../../../src/operations/sessions/choices.ts";
import { checkedName, nameFor } from "../../../src/operations/sessions/names.ts";
import { watcherLock } from "../../../src/watcher/locks.ts";
import { desk } from "../calling.ts";

/** Puts a `claude` on PATH that can only tell its version. */
function install(dir: string, version = "9.0.0") {
  writeFileSync(join(dir, "claude"), `#!/bin/sh\necho "${version} (Claude Code)"\n`, { mode: 0o755 });
}

test.each([
  [{ harness: "codx" }, "usage", /no harness "codx"/],
  [{ cwd: "nowhere" }, "usage", /no folder .*nowhere/],
  [{ name: "a.b:c" }, "usage", /cannot name a session/],
  [{ task: " " }, "usage", /task is empty/],
  [{ fork: true }, "usage", /need --resume/],
  [{ resume: "nothing" }, "not_found", /no session or conversation/],
  [{}, "failed", /Claude Code is not installed/],
])("a launch with %j fails and leaves no session", async (input, code, message) => {
  const { call, store } = desk();
  await expect(call("launch", { task: "go", ...input })).rejects.toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
  expect(store.sessions.live()).toEqual([]);
});

test("a harness that is too old is refused with both versions", async () => {
  const { call, dir } = desk();
  install(dir, "1.0.3");
  await expect(call("launch", { task: "go" })).rejects.toThrow(/1\.0\.3 is too old: paneward needs 2\.\d+\.\d+/);
});

test("without tmux, the launch says so and leaves nothing", async () => {
  const { call, dir, store } = desk();
  install(dir);
  await expect(call("launch", { task: "go", worktree: "off" })).rejects.toThrow("tmux is not installed");
  expect([store.sessions.live(), readdirSync(join(store.dir, "sessions"))]).toEqual([[], []]);
});

test("a name in use, and a session past the limit, are refused", async () => {
  const { add, call, dir, store } = desk({ maxSessions: 1 });
  install(dir);
  add({ name: "taken" });
  await expect(call("launch", { task: "go", name: "TAKEN" })).rejects.toThrow(/exists already/);
  onTestFinished(store.locks.take(watcherLock(add({ state: "idle" }).id)));
  await expect(call("launch", { task: "go" })).rejects.toThrow(/limit of 1 running session has/);
});

test.each([
  ["launch", { task: "go", worktree: "off" }],
  ["send", { session: "asleep", text: "go" }],
])("a session that is only stored as running does not count against a %s", async (verb, input) => {
  const { add, call, dir } = desk({ maxSessions: 1 });
  install(dir);
  add({ name: "asleep", harness: "claude-code", cwd: dir, conversationId: "c1", locations: { PATH: dir, HOME: dir } });
  add({ state: "starting" });
  await expect(call(verb, input)).rejects.toThrow("tmux is not installed");
});

test("a worker cannot nest without end, nor give a child rights that it lacks", async () => {
  const { add, call, dir } = desk();
  install(dir);
  const from = (fields) => ({ env: { PANEWARD_SESSION: add(fields).id } });
  const deep = from({ origin: { role: "orchestrator", depth: 2 } });
  await expect(call("launch", { task: "go" }, deep)).rejects.toThrow(/nested 2 deep/);
  await expect(call("launch", { task: "go", force: true, worktree: "off" }, from({}))).rejects.toThrow(/in auto mode/);
  const planning = { task: "go", force: true, permissionMode: "plan", worktree: "off" };
  await expect(call("launch", planning, from({}))).rejects.toThrow(/in auto mode/);
  await expect(call("launch", { task: "go", permissionMode: "bypassPermissions" }, from({}))).rejects.toThrow(
    /must ask/,
  );
});

const PAST_THE_CHECKS = /tmux is not installed|does not bypass permissions as root/;

test.each([
  [{}, { permissionMode: "bypassPermissions" }, /Only a person .* bypassPermissions/],
  [{}, { force: true }, PAST_THE_CHECKS],
  [{ orchestratorMaxMode: "bypassPermissions" }, { permissionMode: "bypassPermissions" }, PAST_THE_CHECKS],
  [{ permissionMode: "bypassPermissions" }, {}, PAST_THE_CHECKS],
  [{ orchestratorMaxMode: "plan" }, { permissionMode: "acceptEdits" }, /Only a person .* acceptEdits/],
  [{ orchestratorMaxMode: "plan" }, { force: true, permissionMode: "plan" }, /Only a person .* auto/],
])("under the settings %j, a model's launch with %j gets as far as %s", async (settings, input, outcome) => {
  const { call, dir } = desk(settings);
  install(dir);
  await expect(call("launch", { task: "go", worktree: "off", ...input }, { role: "orchestrator" })).rejects.toThrow(
    outcome,
  );
});

test("a stop that the store cannot take says how to end the pane", async () => {
  const { add, call, store } = desk();
  const { id } = add({ state: "working", pane: { socket: "/run/a socket", id: "%3" } });
  onTestFinished(store.locks.take(watcherLock(id)));
  vi.spyOn(store.inbox, "post").mockImplementation(() => {
    throw new Error("The disk is full.");
  });
  await expect(call("stop")).rejects.toMatchObject({
    hint: expect.stringMatching(/tmux -S '\/run\/a socket' kill-pane -t '?%3/),
  });
});

test("an allow-list binds named models and the default alike", () => {
  const choose = (settings, model?) => chooseModel(desk({ harnesses: { h: settings } }).context(), { id: "h" }, model);
  const allowedModels = ["claude-*", "opus"];
  expect(choose({ allowedModels }, "anthropic/Claude-Opus-5")).toBe("anthropic/Claude-Opus-5");
  expect(choose({ allowedModels })).toBe("opus");
  expect(choose({})).toBeNull();
  expect(() => choose({ allowedModels }, "opus-max")).toThrow(/not allowed/);
  expect(() => choose({ allowedModels, defaultModel: "haiku" })).toThrow(/not allowed/);
  expect(() => choose({ allowedModels: ["gpt-*"] })).toThrow(/needs a model/);
});

test.each([
  ["person", "delegate", undefined, "person"],
  ["person", "approve", undefined, "person"],
  ["person", "ask", "approve", "paneward"],
  ["orchestrator", "delegate", undefined, "orchestrator"],
  ["orchestrator", "delegate", "approve", "orchestrator"],
  ["orchestrator", "delegate", "ask", "person"],
  ["orchestrator", "ask", "approve", "person"],
])(
  "a %s's launch under planApproval %s, asking for %s, puts plans to the %s",
  (role, planApproval, named, reviewer) => {
    expect(choosePlanReviewer(desk({ planApproval }).context({ role }), named)).toBe(reviewer);
  },
);

test("any task gives a name that is allowed", async () => {
  expect(nameFor("Please fix the auth middleware bug")).toBe("fix-auth-middleware");
  const allowed = (task: string) => checkedName(nameFor(task)) === nameFor(task);
  await fc.assert(fc.property(fc.string({ unit: "grapheme" }), allowed), { seed: 3, numRuns: 500 });
});
