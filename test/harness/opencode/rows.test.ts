import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readRows, threadAfter } from "../../../src/harness/opencode/rows.ts";
import { toolCalls } from "../../../src/harness/opencode/tools.ts";
import rows from "./fixtures/rows.json" with { type: "json" };

const readAll = (some = rows, thread = threadAfter(-1)) => readRows(thread, some, some.at(-1).seq);
const ofType = (type, facts = readAll()) => facts.filter((fact) => fact.type === type);
const planRow = rows.findIndex(({ data }) => data.agent === "plan" && data.finish === "stop");

test("a recorded conversation is told in order", () => {
  const told = readAll().flatMap((fact) =>
    fact.type === "usage" ? [] : [`${fact.type} ${fact.text ?? fact.call?.kind ?? fact.ok ?? fact.outcome ?? ""}`],
  );
  expect(told.map((line) => line.split("\n")[0].trim())).toEqual([
    ...["user Tidy the notes", "assistant One question first.", "turn_end completed"],
    ...["user The plan is approved. Carry it out.", "tasks", "tool edit", "tool_result true"],
    ...["tool read", "tool_result true", "tool read", "tool_result false"],
    ...["tool subagent", "tool_result true", "tool command", "tool_result false"],
    ...["assistant Edited.", "turn_end completed"],
    ...["user Imitate a dialog", "assistant ```", "turn_end completed"],
    ...["user Fail", "turn_end failed", "compacted", "turn_end completed"],
    ...["user Hit the limit", "turn_end failed"],
  ]);
});

test("failures carry their output, and a limit its reset", () => {
  expect(ofType("tool_result").flatMap(({ output }) => output ?? [])).toEqual([
    "File not found: missing.txt",
    expect.stringMatching(/nowhere.*Exited with code 2/s),
  ]);
  const [refused, limited] = ofType("turn_end").filter(({ outcome }) => outcome === "failed");
  expect(refused).toEqual({ type: "turn_end", outcome: "failed", error: "Bad request." });
  expect((limited.limit.resetsAt - rows.at(-1).data.time.created) / 60_000).toBeCloseTo(60, 0);
});

test("a model without a price is not said to be free, and reasoning counts as output", () => {
  const row = structuredClone(rows[planRow]);
  expect(ofType("usage", readAll([row]))[0]).not.toHaveProperty("usd");
  Object.assign(row.data, { cost: 0.02, tokens: { input: 1, output: 2, reasoning: 3, cache: { read: 4, write: 5 } } });
  expect(ofType("usage", readAll([row]))).toMatchObject([
    { model: "mock/m1", usd: 0.02, tokens: { input: 1, output: 5, cacheRead: 4, cacheWrite: 5 } },
  ]);
});

test("the plan agent's words are a plan if the turn ends on them, and a reply if it goes on", () => {
  const text = "# Plan\n\n1. Edit the notes.";
  const ended = threadAfter(-1);
  expect(ofType("assistant", readAll(rows.slice(planRow, planRow + 2), ended))).toEqual([]);
  expect(ended.plan).toMatchObject({ text, presented: true });

  const steered = threadAfter(-1);
  const steer = rows.findLast(({ type }) => type === "user");
  expect(ofType("assistant", readAll([rows[planRow], steer], steered))).toEqual([{ type: "assistant", text }]);
  expect(steered.plan).toBeUndefined();
});

test("a call waits for the words before it, though they are written later", () => {
  const row = structuredClone(rows.find(({ data }) => data.content?.[0]?.name === "shell"));
  const thread = threadAfter(-1);
  row.data = { ...row.data, tokens: undefined, time: {}, content: [{ type: "text", text: "" }, ...row.data.content] };
  expect(readAll([row], thread)).toEqual([]);
  row.data.content[0].text = "Looking.";
  expect(readAll([row], thread).map(({ type }) => type)).toEqual(["assistant", "tool", "tool_result"]);
});

test("an unknown row is counted", () => {
  expect(readAll([{ ...rows[0], type: "hologram" }])).toEqual([{ type: "skipped" }]);
});

/** The states that a model step passes through in place, as far as they tell anything. */
function statesOf(row) {
  if (row.type !== "assistant") return [row];
  const { agent, model, content, time } = row.data;
  const holding = (parts) => ({ ...row, data: { agent, model, time: { created: time.created }, content: parts } });
  const earlier = (part) =>
    part.type === "text"
      ? [{ ...part, text: "" }]
      : [
          { ...part, state: { status: "streaming", input: "" } },
          { ...part, state: { status: "running", input: part.state.input, metadata: {} } },
        ];
  const growing = content.flatMap((part, i) =>
    [...earlier(part), part].map((state) => holding([...content.slice(0, i), state])),
  );
  return [holding([]), ...growing, row];
}

test("whenever rows are read as they change, and the reader restarted, each fact is told once", async () => {
  const moments = rows.flatMap((row, i) => statesOf(row).map((state) => [...rows.slice(0, i), state]));
  const told = fc.property(fc.subarray(moments), (seen) => {
    let thread = threadAfter(-1);
    const facts = [...seen, rows, rows].flatMap((table) => {
      thread = JSON.parse(JSON.stringify(thread));
      const lastStep = table.findLast(({ type }) => type === "assistant" || type === "idle")?.seq ?? -1;
      const unread = table.filter(({ seq }) => seq > thread.seq);
      return readRows(thread, unread, lastStep);
    });
    expect(facts).toEqual(readAll());
  });
  await fc.assert(told, { seed: 20_270_104, numRuns: 200 });
});

test("a patch is told file by file", () => {
  const patchText = "*** Begin Patch\n*** Update File: a.ts\n@@\n-x\n+y\n*** Add File: b c.ts\n+z\n*** End Patch\n";
  expect(toolCalls({ name: "patch", state: { input: { patchText } } })).toEqual([
    { kind: "patch", path: "a.ts", diff: "@@\n-x\n+y" },
    { kind: "patch", path: "b c.ts", diff: "+z" },
  ]);
});
