import { expect, test } from "vitest";
import { desk } from "../calling.ts";

const plan = { kind: "plan", plan: "# Plan", id: "p1", audience: "person" };
const choices = [
  { label: "Yes", effect: "once" },
  { label: "Yes, and stop asking", effect: "wider" },
  { label: "No", effect: "deny" },
];
const permission = {
  kind: "permission",
  title: "Bash",
  calls: [],
  text: "rm x",
  choices,
  id: "p2",
  audience: "person",
};
const model = { role: "orchestrator" };

/** A suspended session with a prompt. An answer that is taken is settled, and then fails to find a harness to resume. */
function waiting(prompt, fields = {}) {
  const { add, call, store } = desk();
  const session = add({ prompt, ...fields });
  const outcome = async (name: string, input = {}, caller = {}) => {
    const error = await call(name, { session: session.name, ...input }, caller).catch((thrown) => thrown);
    return store.journal.last(session.id, "settled")?.answer ?? `${error.code}: ${error.message}`;
  };
  return { session, store, add, call, outcome };
}

test.each([plan, permission])("a model cannot approve a $kind that was put to a person", async (prompt) => {
  const { outcome } = waiting(prompt);
  expect(await outcome("approve", {}, model)).toMatch(/^refused: .*put to a person/);
  expect(await outcome("reply", { text: "approve" }, model)).toMatch(/^refused/);
  expect(await outcome("keys", { keys: ["Enter"] }, model)).toMatch(/^refused/);
  expect(await outcome("reject", {}, model)).toBe("rejected");
});

test("an orchestrator may approve a plan put to it, until it has escalated", async () => {
  const delegated = { ...plan, audience: "orchestrator" };
  expect(await waiting(delegated).outcome("approve", {}, model)).toBe("approved");
  const { call, outcome } = waiting(delegated);
  await call("escalate", { reason: "It drops a table." }, model);
  expect(await outcome("approve", {}, model)).toMatch(/^refused/);
  expect(await outcome("approve")).toBe("approved");
});

test("a worker cannot answer its own prompts or a stranger's, though it comes through the shell", async () => {
  const { session, add, outcome, store } = waiting({ ...plan, audience: "orchestrator" });
  const from = ({ id }) => ({ env: { PANEWARD_SESSION: id } });
  expect(await outcome("approve", {}, from(session))).toMatch(/^refused: .*its own/);
  const other = add();
  expect(await outcome("approve", {}, from(other))).toMatch(/^refused: .*that it launched/);
  store.sessions.update(session.id, { origin: { role: "orchestrator", parentId: other.id, depth: 1 } });
  expect(await outcome("approve", {}, from(other))).toBe("approved");
});

test("an answer to an earlier prompt settles nothing", async () => {
  expect(await waiting(plan).outcome("approve", { prompt: "p0" })).toMatch(/^refused: .*no longer waiting/);
});

test("a right that outlives the run is granted only by its number", async () => {
  expect(await waiting(permission).outcome("approve")).toBe("Yes");
  expect(await waiting(permission).outcome("approve", { always: true })).toMatch(/^usage: No choice lasts/);
  expect(await waiting(permission).outcome("approve", { choice: 4 })).toMatch(/^usage: There is no choice 4/);
  expect(await waiting(permission).outcome("approve", { choice: 2 })).toBe("Yes, and stop asking");
});

test.each([
  ["Approve.", /^approved$/],
  ["REJECT", /^rejected$/],
  ["Revise — use Postgres", /^asked for changes: use Postgres$/],
  ["revise one\r\ntwo\u0007", /^asked for changes: one\ntwo$/],
  ["approve, but skip the migration", /^asked for changes/],
  ["I do not approve", /^asked for changes/],
  ["ok", /^usage/],
  ["revise", /^usage/],
])("at a plan, the reply %j is %s", async (text, expected) => {
  expect(await waiting(plan).outcome("reply", { text })).toMatch(expected);
});

test("`send approve` at a plan is a revision", async () => {
  expect(await waiting(plan).outcome("send", { text: "approve" })).toBe("asked for changes: approve");
});

test("a message past the limit, or with nothing in it, is refused before anything is stored", async () => {
  const { outcome, store, session } = waiting(null);
  expect(await outcome("send", { text: "é".repeat(600_000) })).toMatch(/^refused: .*1200000 bytes.*1 MB/);
  expect(await outcome("send", { text: " \u200b\r\n" })).toMatch(/^usage: .*empty/);
  expect(store.inbox.open(session.id)).toEqual([]);
});

test.each([{ planApproval: "delegate" }, { permissionMode: "acceptEdits" }, { force: true }])(
  "a model cannot resume a person's session with %j",
  async (input) => {
    const { call, session } = waiting(permission, { permissionMode: "default" });
    await expect(call("launch", { task: "Again", resume: session.name, ...input }, model)).rejects.toThrow(
      /only a person/,
    );
  },
);

test("a held message that a stop drops is counted and announced", async () => {
  const { call, session, store } = waiting(permission);
  store.inbox.mark(
    store.inbox.post(session.id, { kind: "message", text: "For later" }, "person"),
    "held",
    "A dialog is up.",
  );
  expect(await call("stop")).toMatchObject({ dropped: 1 });
  expect(store.journal.last(session.id, "notice").text).toBe('The message "For later" never went in. Stopped by you.');
});
