import { appendFileSync, mkdtempSync, renameSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { afterAll, beforeEach, expect, test } from "vitest";
import { MAX_LOG_LINE_BYTES } from "../../../src/core/limits.ts";
import { cursorAfterHistory, JsonlTail, recordsBackward, recordsForward } from "../../../src/harness/shared/jsonl.ts";

const folder = mkdtempSync(join(tmpdir(), "jsonl-"));
const path = join(folder, "log.jsonl");
beforeEach(() => rmSync(path, { force: true }));
afterAll(() => rmSync(folder, { recursive: true }));

const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);
const lines = (numbers) => numbers.map((n) => `{"n":${n}}\n`).join("");

function drain(tail) {
  const all = { numbers: [], skipped: 0 };
  for (let more = true; more; ) {
    const piece = tail.read();
    all.numbers.push(...piece.records.map((record) => record.n));
    all.skipped += piece.skipped;
    more = piece.more;
  }
  return all;
}

function tailAfter(numbers) {
  writeFileSync(path, lines(numbers));
  const tail = new JsonlTail(path);
  expect(drain(tail).numbers).toEqual(numbers);
  return tail;
}

test("every record comes once and in order, wherever writes are cut and readers are replaced", () => {
  const sizes = fc.array(fc.oneof(fc.nat(40), fc.nat(100_000)), { maxLength: 12 });
  const cuts = fc.array(fc.tuple(fc.integer({ min: 1, max: 200_000 }), fc.boolean()), { maxLength: 12 });
  const property = fc.property(sizes, cuts, (sizes, cuts) => {
    writeFileSync(path, "");
    let unwritten = Buffer.from(sizes.map((size, n) => `${JSON.stringify({ n, text: "界".repeat(size) })}\n`).join(""));
    let tail = new JsonlTail(path);
    const seen = [];
    for (const [length, replaced] of [...cuts, [Infinity, false]]) {
      appendFileSync(path, unwritten.subarray(0, length));
      unwritten = unwritten.subarray(length);
      if (replaced) tail = new JsonlTail(path, JSON.parse(JSON.stringify(tail.cursor())));
      seen.push(...drain(tail).numbers);
    }
    expect(seen).toEqual(range(0, sizes.length));
    expect([...recordsForward(path)].map(({ n }) => n)).toEqual(seen);
    expect([...recordsBackward(path)].map(({ n }) => n)).toEqual(seen.toReversed());
  });
  return fc.assert(property, { seed: 1, numRuns: 40 });
});

test("a half-written line is not read again while it waits", () => {
  writeFileSync(path, `{"n":1,"text":"${"x".repeat(1_000_000)}`);
  const tail = new JsonlTail(path);
  expect(drain(tail).numbers).toEqual([]);
  expect(tail.read()).toEqual({ records: [], skipped: 0, more: false });
  appendFileSync(path, '"}\n');
  expect(tail.read().records).toMatchObject([{ n: 1 }]);
});

test("broken and overlong lines are counted; blank lines, CRLF and a byte order mark are harmless", () => {
  writeFileSync(path, `\ufeff{"n":1}\r\n\r\n\nnot json\nnull\n{"n":2,"text":"`);
  appendFileSync(path, Buffer.alloc(MAX_LOG_LINE_BYTES, "x"));
  appendFileSync(path, `"}\n${lines([3])}`);
  expect(drain(new JsonlTail(path))).toEqual({ numbers: [1, 3], skipped: 3 });
});

test("a line that the filter turns down is neither parsed nor counted", () => {
  writeFileSync(path, `noise\n${lines([1])}noise${"x".repeat(300_000)}\n${lines([2])}`);
  expect(drain(new JsonlTail(path, null, (head) => !head.includes("noise")))).toEqual({ numbers: [1, 2], skipped: 0 });
});

test.each([
  ["replaced by a longer copy", range(0, 32), [30, 31]],
  ["rewritten without early lines", range(10, 32), [30, 31]],
  ["rewritten without its last lines", [...range(0, 27), 40, 41, 42, 43], [40, 41, 42, 43]],
  ["cut far back", range(0, 5), []],
  ["replaced by another log", range(100, 140), range(100, 140)],
])("a file %s repeats nothing", (_, content, expected) => {
  const tail = tailAfter(range(0, 30));
  writeFileSync(`${path}.new`, lines(content));
  renameSync(`${path}.new`, path);
  expect(drain(tail).numbers).toEqual(expected);
  appendFileSync(path, lines([999]));
  expect(drain(tail).numbers).toEqual([999]);
});

test.each([
  ["deleted", () => rmSync(path)],
  ["emptied", () => truncateSync(path)],
])("a file that is %s and comes back is picked up where it was left", (_, lose) => {
  const tail = tailAfter([1, 2]);
  lose();
  expect(drain(tail).numbers).toEqual([]);
  writeFileSync(path, lines([1, 2, 3]));
  expect(drain(tail).numbers).toEqual([3]);
});

test("history is passed over from the end, and a half-written last line is kept", () => {
  expect(drain(new JsonlTail(path, cursorAfterHistory(path))).numbers).toEqual([]);
  writeFileSync(path, `${lines(range(0, 50_000))}{"n":50`);
  let asked = 0;
  const since = cursorAfterHistory(path, ({ n }) => ++asked && n < 49_998);
  const atEnd = cursorAfterHistory(path);
  appendFileSync(path, "000}\n");
  expect(asked).toBe(3);
  expect(drain(new JsonlTail(path, since)).numbers).toEqual([49_998, 49_999, 50_000]);
  expect(drain(new JsonlTail(path, atEnd)).numbers).toEqual([50_000]);
});
