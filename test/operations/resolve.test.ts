import { expect, test } from "vitest";
import { desk } from "./calling.ts";

test("a session goes by its name in any case, its id, a unique start of that, or its conversation", async () => {
  const { add, call } = desk();
  add({ id: "abc111111111", name: "Fix-Auth", conversationId: "c-1" });
  add({ id: "abd222222222" });
  for (const session of ["fix-auth", " FIX-AUTH ", "abc111111111", "ABC", "c-1"]) {
    expect(await call("status", { session })).toMatchObject({ name: "Fix-Auth" });
  }
  await expect(call("status", { session: "ab" })).rejects.toMatchObject({ code: "usage" });
  await expect(call("status", { session: "" })).rejects.toMatchObject({ code: "usage" });
  await expect(call("status", { session: "fix-atuh" })).rejects.toMatchObject({
    code: "not_found",
    hint: "Did you mean Fix-Auth?",
  });
});

test("without a name, it is the caller's own or the only one; else the choices are listed", async () => {
  const { add, call } = desk();
  await expect(call("status")).rejects.toMatchObject({ code: "not_found" });
  const first = add({ name: "first" });
  add({ state: "ended" });
  expect(await call("status")).toMatchObject({ name: "first" });
  add({ name: "second" });
  await expect(call("status")).rejects.toThrow(/second[\s\S]*first|first[\s\S]*second/);
  expect(await call("status", {}, { defaultSessionId: first.id })).toMatchObject({ name: "first" });
});

test("a call repeated with its id has no second effect", async () => {
  const { add, call, store } = desk();
  const { id } = add();
  const [first, second] = await Promise.all([1, 2].map(() => call("stop", {}, { callId: "c1" })));
  expect([first, second, await call("stop", {}, { callId: "c1" })]).toMatchObject(Array(3).fill({ changed: true }));
  expect(await call("stop", {}, { callId: "c2" })).toMatchObject({ changed: false });
  expect(store.journal.read({ sessionId: id })).toHaveLength(1);
});

test("text that begins with another session's name goes to neither", async () => {
  const { add, call, store } = desk();
  const { id } = add();
  add({ name: "other" });
  for (const [verb, field] of [
    ["send", "text"],
    ["revise", "text"],
    ["fork", "task"],
  ]) {
    await expect(call(verb, { [field]: "other carry on" }, { defaultSessionId: id })).rejects.toThrow(
      /not clear whether/,
    );
  }
  expect(store.inbox.open(id)).toEqual([]);
});
