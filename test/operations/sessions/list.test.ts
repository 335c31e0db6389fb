import { expect, test } from "vitest";
import wait from "../../../src/operations/sessions/wait.ts";
import { desk } from "../calling.ts";

test("sessions that need someone come first, and old ones are counted", async () => {
  const { add, call } = desk();
  add({ name: "old", state: "ended", updatedAt: 0 });
  add({ name: "done", state: "ended" });
  add({ name: "asks", updatedAt: 1, prompt: { kind: "plan", plan: "", id: "p1", audience: "person" } });
  add({ name: "sleeps" });
  const { sessions, more } = await call("list");
  expect([sessions.map(({ name }) => name), more]).toEqual([["asks", "sleeps", "done"], 1]);
  expect((await call("list", { all: true })).sessions).toHaveLength(4);
});

test("a launch that was cut off before its pane is found and ended", async () => {
  const { add, call } = desk();
  add({ name: "cut", state: "starting" });
  expect((await call("list")).sessions).toMatchObject([
    { state: "ended", reason: expect.stringContaining("launch was cut off") },
  ]);
  await expect(call("resume", { which: "cut" })).rejects.toThrow("cut never started.");
});

test("a job that failed says so in the list and the status, until it is told something new", async () => {
  const { add, call, store } = desk();
  const { id } = add();
  store.journal.append(id, { type: "finished", outcome: "failed", result: "", reason: "No credit." });
  expect([(await call("list")).sessions[0].needs, (await call("status")).failure]).toEqual(["failed", "No credit."]);
  store.journal.append(id, { type: "user", text: "Again" });
  expect((await call("status")).failure).toBeNull();
});

test("whoever waits for a harness that dies gets its last lines, until it is resumed", async () => {
  const { add, call, store } = desk();
  const { id } = add({ state: "ended", crashed: true });
  store.journal.append(id, { type: "ended", reason: "It exited.", lastLines: "Out of memory" });
  expect(wait.present(await call("wait"))).toContainEqual(expect.objectContaining({ text: "Out of memory" }));
  store.sessions.update(id, { state: "suspended" });
  expect((await call("status")).lastLines).toBeNull();
});

test("a list to choose from says so when it is cut short", async () => {
  const { add, call } = desk();
  for (let count = 0; count < 20; count++) add();
  await expect(call("status")).rejects.toThrow(/suspended\)$/);
  add();
  await expect(call("status")).rejects.toThrow(/and more$/);
});

test.each(["1", "last"])("`resume %s` does not guess between a session of that name and the list", async (name) => {
  const { add, call, store } = desk();
  const named = add({ name, state: "ended" });
  await expect(call("resume", { which: name })).rejects.toThrow(`${name} never started.`);
  const other = add({ name: "other", harness: "claude-code" });
  store.journal.append(other.id, { type: "user", text: "Hello" });
  await expect(call("resume", { which: name })).rejects.toMatchObject({
    code: "usage",
    hint: expect.stringMatching(`${named.id}.*${other.id}`),
  });
});
