import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { Log } from "../../../src/harness/claude-code/log.ts";
import { initialState, TranscriptReader } from "../../../src/harness/claude-code/transcript.ts";
import { RECORDS } from "./recording.ts";

const root = mkdtempSync(join(tmpdir(), "pw-"));
afterAll(() => rmSync(root, { recursive: true }));

const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const ofType = (facts, type) => facts.filter((fact) => fact.type === type);
const timeOf = (text) => Date.parse(RECORDS.find((record) => record.message?.content === text).timestamp);

function factsOf(records) {
  const reader = new TranscriptReader(initialState(0));
  return records.flatMap((record) => reader.take(record));
}

/** A config folder as Claude Code keeps it, for a program that has conversation `one` open. */
function program(startedAt = 1) {
  const config = mkdtempSync(join(root, "config-"));
  const append = (path, content) => {
    mkdirSync(dirname(join(config, "projects/-code", path)), { recursive: true });
    appendFileSync(join(config, "projects/-code", path), content);
  };
  const open = (sessionId, pid = 7) => {
    mkdirSync(join(config, "sessions"), { recursive: true });
    writeFileSync(join(config, `sessions/${pid}.json`), JSON.stringify({ pid, sessionId, cwd: "/code", startedAt }));
  };
  const worker = { pid: 7, startedAt, cwd: "/code", env: { CLAUDE_CONFIG_DIR: config }, conversationId: "one" };
  return { worker, append, open };
}

function drain(log: Log) {
  const { facts, more } = log.read();
  return more ? [...facts, ...drain(log)] : facts;
}

test("the recorded conversation is told as it happened", () => {
  const facts = factsOf(RECORDS);
  expect(ofType(facts, "user").map(({ text }) => text)).toEqual([
    "Plan it",
    "Go on",
    "And mind the tabs",
    "Decline it",
    "/fail now",
    "Hit the limit",
  ]);
  expect(ofType(facts, "turn_end")).toMatchObject([
    { outcome: "completed" },
    { outcome: "completed" },
    { outcome: "interrupted" },
    { outcome: "failed", error: "API Error: 400 Scripted.", limit: undefined },
    { outcome: "failed", limit: { resetsAt: expect.closeTo(timeOf("Hit the limit") + 7_200_000, -5) } },
  ]);
  const kinds = ofType(facts, "tool").map(({ call }) => call.kind);
  expect(kinds.join()).toBe("command,command,command,read,edit,command,command");
  expect(ofType(facts, "tool_result").map(({ ok }) => ok)).toEqual([...Array(6).fill(true), false]);
  expect(ofType(facts, "tasks").at(-1).tasks).toEqual([
    { title: "Read", status: "completed" },
    { title: "Fix", status: "in_progress" },
  ]);
  expect(ofType(facts, "usage")[0].tokens).toEqual({ input: 1200, output: 70, cacheRead: 3000, cacheWrite: 500 });
  expect([ofType(facts, "compacted").length, ofType(facts, "skipped").length]).toEqual([1, 0]);
});

test("wherever writes and restarts fall, each fact is told once and open calls are remembered", async () => {
  const bytes = Buffer.from(jsonl(RECORDS));
  const property = fc.property(fc.array(fc.nat(bytes.length), { maxLength: 8 }), (cuts) => {
    const { worker, append } = program();
    let log = new Log(worker, null);
    const ends = [0, ...cuts.sort((a, b) => a - b), bytes.length];
    const facts = ends.slice(1).flatMap((end, index) => {
      append("one.jsonl", bytes.subarray(ends[index], end));
      const told = drain(log);
      const pending = log.pending();
      log = new Log(worker, JSON.parse(JSON.stringify(log.cursor())));
      expect(log.pending()).toEqual(pending);
      return told;
    });
    expect(facts).toEqual(factsOf(RECORDS));
  });
  await fc.assert(property, { seed: 13, numRuns: 60 });
});

test.for(["resumed", "forked"])("the history of a %s conversation is not told again", (how) => {
  const { worker, append } = program(timeOf("Decline it"));
  const log = new Log(worker, null);
  // A fork's file is written later, history and all.
  if (how === "forked") drain(log);
  append("one.jsonl", jsonl(RECORDS));
  const facts = drain(log);
  expect([ofType(facts, "user")[0].text, ofType(facts, "assistant")]).toEqual(["Decline it", []]);
  expect(ofType(facts, "settings")[0].permissionMode).toBe("default");
});

test("after /clear, the old file is read to its end and the new one from its start", () => {
  const { worker, append, open } = program();
  const log = new Log(worker, null);
  drain(log);
  const message = (content) => jsonl([{ type: "user", timestamp: new Date().toISOString(), message: { content } }]);
  append("one.jsonl", message("Before"));
  append("two.jsonl", message("After"));
  open("two");
  expect(drain(log).map((fact) => fact.conversationId ?? (fact.type === "user" ? fact.text : fact.type))).toEqual([
    "Before",
    "two",
    "turn_end",
    "notice",
    "After",
  ]);
});

test("a subagent tells only its usage and its open calls", () => {
  const { worker, append } = program();
  const asking = RECORDS.findIndex((record) => record.message?.content?.[0]?.name === "Bash");
  append("one/subagents/agent-a.jsonl", jsonl(RECORDS.slice(asking, asking + 1)));
  const log = new Log(worker, null);
  expect(drain(log)).toMatchObject([{ type: "usage", subagent: true }]);
  expect(log.pending()).toMatchObject([{ input: { command: "touch a" } }]);
});

test("a program behind a wrapper script is found by its conversation", () => {
  const { worker, open } = program();
  open("one", process.pid);
  const log = new Log(worker, null);
  drain(log);
  expect(log.pid).toBe(process.pid);
});

test("no value in any field makes the reader throw", async () => {
  const paths = (value, path = []) =>
    value instanceof Object
      ? Object.keys(value).flatMap((key) => [[...path, key], ...paths(value[key], [...path, key])])
      : [];
  const property = fc.property(
    fc.nat(RECORDS.length - 1),
    fc.nat(),
    fc.jsonValue({ maxDepth: 1 }),
    (at, pick, value) => {
      const record = structuredClone(RECORDS[at]);
      const all = paths(record);
      const path = all[pick % all.length];
      path.slice(0, -1).reduce((parent, key) => parent[key], record)[path.at(-1)] = value;
      expect(() => factsOf(RECORDS.with(at, record))).not.toThrow();
    },
  );
  await fc.assert(property, { seed: 17, numRuns: 1000 });
});
