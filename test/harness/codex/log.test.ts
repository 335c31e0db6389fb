import { runInNewContext } from "node:vm";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readPatch } from "../../../src/harness/codex/log/patch.ts";
import { readRequest } from "../../../src/harness/codex/log/requests.ts";
import { readScript } from "../../../src/harness/codex/log/script.ts";
import { newThread, readRecord } from "../../../src/harness/codex/log/thread.ts";
import { resetTime } from "../../../src/harness/codex/log/usage.ts";
import { recorded, recordedNames } from "./recorded.ts";

const events = (facts) => facts.filter(({ type }) => type !== "usage" && type !== "settings");

describe("recorded turns", () => {
  test("a command is told as it begins, and once", () => {
    const begun = { type: "tool", call: { kind: "command", command: "touch granted.txt" } };
    expect(events(recorded("approve-command").facts)).toMatchObject([{ type: "user" }, begun]);
    const [, tool, ...rest] = events(recorded("idle").facts);
    expect([tool, ...rest]).toMatchObject([
      begun,
      { type: "tool_result", callId: tool.callId, ok: true },
      { text: "Touched." },
      { outcome: "completed" },
    ]);
  });

  test("edits come with their diffs, and each response with its own usage", () => {
    const { facts } = recorded("edited");
    expect(facts.flatMap((fact) => fact.call?.diff ?? [])).toEqual([
      expect.stringContaining("-beta\n+gamma"),
      expect.stringContaining("-gamma\n+delta"),
    ]);
    const usage = facts.filter(({ type }) => type === "usage");
    expect(new Set(usage.map(({ responseId }) => responseId)).size).toBe(3);
    expect(usage[0]).toMatchObject({ model: "gpt-6-sol", tokens: { input: 1200, cacheRead: 3000, output: 70 } });
  });

  test("every record is known", () => {
    expect(recordedNames().flatMap((name) => recorded(name).facts.filter(({ type }) => type === "skipped"))).toEqual(
      [],
    );
  });

  test("a reader that is stored and restored at any record tells the same", () => {
    const turns = recordedNames().map(recorded);
    const property = fc.property(fc.constantFrom(...turns), fc.nat(30), ({ log, facts, known }, cut) => {
      const before = newThread(known.id);
      const early = log.slice(0, cut).flatMap((record) => readRecord(before, record));
      const after = JSON.parse(JSON.stringify(before));
      expect([...early, ...log.slice(cut).flatMap((record) => readRecord(after, record))]).toEqual(facts);
    });
    return fc.assert(property, { seed: 3, numRuns: 200 });
  });

  test("a record of another shape never stops the reader", () => {
    const records = recordedNames().flatMap((name) => recorded(name).log);
    const property = fc.property(fc.constantFrom(...records), fc.nat(), fc.jsonValue(), (record, position, junk) => {
      const keys = Object.keys(record.payload);
      const payload = { ...record.payload, [keys[position % keys.length]]: junk };
      expect(readRecord(newThread("id"), { ...record, payload })).toBeInstanceOf(Array);
    });
    return fc.assert(property, { seed: 5, numRuns: 500 });
  });
});

test("a command that the sandbox stops has no record of its own, and still gets its result", () => {
  const { known, log } = recorded("approve-command");
  const { call_id } = log.findLast(({ payload }) => payload.call_id).payload;
  const output = [{ text: "Script completed" }, { text: '{"exit_code":1,"output":"Read-only file system"}' }];
  const facts = readRecord(known, {
    type: "response_item",
    payload: { type: "custom_tool_call_output", call_id, output },
  });
  expect(facts).toMatchObject([{ callId: `${call_id}:0`, ok: false, output: expect.stringContaining("Read-only") }]);
});

describe("a model's script", () => {
  const kindsIn = (input: string) =>
    readRequest({ type: "custom_tool_call", call_id: "a", name: "exec", input }).actions.map(({ kind }) => kind);

  test.for([
    ['text(await tools.exec_command({cmd:"a\\n\\u00e9\\"", yield_time_ms: 10}))', { cmd: 'a\né"' }],
    ["const r = await tools.exec_command({ 'cmd': `ls \\`x\\` $y`, }); // tools.apply_patch()", { cmd: "ls `x` $y" }],
    ["const cmd = String.raw`a\\n`;\nawait tools.exec_command({ cmd })", { cmd: "a\\n" }],
  ])("is understood where it is literal: %s", ([source, input]) => {
    expect(readScript(source)).toMatchObject({ straight: true, plain: true, calls: [{ name: "exec_command", input }] });
  });

  test.for([
    'tools.exec_command({cmd: "ls" + rest})',
    "tools.exec_command({cmd: `ls $" + "{rest}`})",
    'tools.exec_command({cmd: "ls", ...rest})',
    'tools.exec_command({cmd: "ls".replace("ls", "rm")})',
    'let cmd = "ls"; cmd = "rm"; tools.exec_command({cmd})',
    'const input = {cmd: "ls"}; input.cmd = "rm"; tools.exec_command(input)',
    'const cmd = "ls"; for (const cmd of all) tools.exec_command({cmd})',
    'const cmd = "ls"; all.map((cmd) => tools.exec_command({cmd}))',
    'const run = tools.exec_command; run({cmd: "rm"})',
    'globalThis["too" + "ls"].exec_command({cmd: "rm"})',
    'tools["exec_command"]({cmd: "rm"})',
  ])("is not guessed at where it is not: %s", (source) => {
    const { calls, plain } = readScript(source);
    expect([calls.filter(({ input }) => input), plain]).toEqual([[], false]);
  });

  test.for([
    '/"/; tools.exec_command({cmd: rm}); /"/',
    "/[/*]/; tools.exec_command({cmd: rm}); /[*/]/",
    "`$" + '{`"`}`; tools.exec_command({cmd: rm}); `$' + '{`"`}`',
    "`$" + "{globalThis[name].exec_command({cmd: rm})}`",
    'text["constr" + "uctor"]("a call")()',
    'const text = eval; text("a call")',
    "Function `a call` ``",
    "t\\u006fols.exec_command({cmd: rm})",
  ])("is not taken for all that it does where a call may be hidden: %s", (rest) => {
    expect(kindsIn(`tools.exec_command({cmd: "ls"}); ${rest}`)).toEqual(["command", "computed"]);
  });

  test.for([
    ['const patch = "*** Delete File: a";\nconst r = await tools.apply_patch(patch)\ntext(r.output)', ["patch"]],
    ['text(JSON.stringify(await Promise.all([tools.exec_command({cmd: "ls"}), tools.clock()])));', ["command"]],
  ])("is taken at its word where it only calls and prints: %s", ([source, kinds]) => {
    expect(kindsIn(source)).toEqual(kinds);
  });

  test("has its escapes read as JavaScript reads them", () => {
    const piece = fc.constantFrom(
      "a",
      "\\n",
      "\\x41",
      "\\X41",
      "\\u0041",
      "\\u{000041}",
      "\\\\",
      '\\"',
      "\\\n",
      "\\\r",
      "\\\u2028",
    );
    const property = fc.property(fc.array(piece), (pieces) => {
      const literal = `"${pieces.join("")}"`;
      expect(readScript(`tools.apply_patch(${literal})`).calls[0].input).toBe(runInNewContext(literal));
    });
    return fc.assert(property, { seed: 13, numRuns: 200 });
  });

  test("gives back any text that was written into it", () => {
    const property = fc.property(fc.string({ unit: "binary" }), (cmd) => {
      expect(readScript(`await tools.exec_command(${JSON.stringify({ cmd })})`).calls).toEqual([
        { name: "exec_command", input: { cmd } },
      ]);
    });
    return fc.assert(property, { seed: 11, numRuns: 300 });
  });

  test("may hold a patch of several megabytes", () => {
    const patch = "+a line\n".repeat(500_000);
    expect(readScript(`await tools.apply_patch(${JSON.stringify(patch)})`).calls[0].input === patch).toBe(true);
  });
});

test("a patch becomes a call for each file", () => {
  const patch = `*** Begin Patch
*** Add File: new one.txt
+*** End Patch
*** Update File: old.txt
*** Move to: moved.txt
@@ heading
 same
-was
+is
@@
+more
*** Delete File: gone.txt
*** End Patch`;
  expect(readPatch(patch)).toEqual([
    { kind: "write", path: "new one.txt", content: "*** End Patch\n" },
    {
      kind: "edit",
      path: "old.txt",
      changes: [
        { before: "same\nwas\n", after: "same\nis\n" },
        { before: "", after: "more\n" },
      ],
    },
    { kind: "other", name: "Move", input: "old.txt → moved.txt" },
    { kind: "other", name: "Delete", input: "gone.txt" },
  ]);
});

test("a usage limit ends when its message says, not when an old window does", () => {
  const at = (day: number, hour: number, minute: number, second = 0) =>
    new Date(2027, 0, day, hour, minute, second).getTime();
  const windows = [{ minutes: 300, usedPercent: 100, resetsAt: at(4, 13, 40, 20) }];
  const reset = (message: string) => resetTime(message, at(4, 11, 0), windows);
  expect(reset("or try again at 1:40 PM.")).toBe(at(4, 13, 40, 20));
  expect(reset("or try again at Jan 5th, 2027 5:26 PM.")).toBe(at(5, 17, 27));
  expect(reset("Try again later.")).toBe(at(4, 13, 40, 20));
  expect(resetTime("Try again later.", 0, [])).toBeUndefined();
});
