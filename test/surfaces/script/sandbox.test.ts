import { expect, test } from "vitest";
import { PanewardError } from "../../../src/core/errors.ts";
import { runSandboxed } from "../../../src/surfaces/script/sandbox.ts";
import { prepareSource } from "../../../src/surfaces/script/source.ts";

const functions = {
  echo: async (input) => input,
  never: () => new Promise(() => {}),
  refuse: async () => {
    throw new PanewardError("refused", "Not yours.", "Ask a person.");
  },
};

async function run(code: string, more = {}, signal = new AbortController().signal) {
  const all = { ...functions, ...more };
  const logged = [];
  const bridge = {
    names: Object.keys(all),
    args: ["a"],
    call: (name, input) => all[name](input),
    log: (text) => logged.push(text),
  };
  return { value: await runSandboxed(prepareSource(code), bridge, signal), logged };
}

test("runs TypeScript with await and return at its top level", async () => {
  const code = `#!/usr/bin/env acc exec\r\ninterface N { n: number }
    const all: N[] = await Promise.all([1, 2].map((n) => acc.echo({ n })));
    console.log("got", all[0], args); return (await echo(all)) as N[]; // done`;
  expect(await run(code)).toEqual({ value: [{ n: 1 }, { n: 2 }], logged: ['got {"n":1} ["a"]'] });
});

test("a failed call can be caught, and otherwise ends the script with its code and line", async () => {
  expect((await run("try { await acc.refuse() } catch (error) { return error.code }")).value).toBe("refused");
  await expect(run("\n\nawait acc.refuse()")).rejects.toMatchObject({
    code: "refused",
    message: "The script failed at line 3: Not yours.",
    hint: "Ask a person.",
  });
});

test.each(["acc.refuse()", "[1].forEach(async () => { await acc.refuse() })"])(
  "the failure of %s is told",
  async (code) => {
    expect((await run(code)).logged).toEqual(["acc.refuse() failed after the script's end: Not yours."]);
  },
);

test("a call that was not awaited is seen through", async () => {
  let done = false;
  const slow = async () => {
    await new Promise(setImmediate);
    done = true;
  };
  await run("acc.slow()", { slow });
  expect(done).toBe(true);
});

test("nothing of the host can be reached", async () => {
  const names = ["process", "require", "fetch", "std", "os", "WebAssembly", "setTimeout"];
  const code = `const root = acc.echo.constructor("return this")(); return ${JSON.stringify(names)}.filter((name) => name in root)`;
  expect((await run(code)).value).toEqual([]);
  await expect(run('await import("node:fs")')).rejects.toThrow("could not load module");
});

test.each([
  ["const all = []; for (;;) all.push('x'.repeat(1e5) + all.length)", "64 MB"],
  ["const all = []; for (;;) all.push({})", "64 MB"],
  ["const again = () => again(); again()", "stack"],
  ["JSON.parse('['.repeat(1e5))", "stack"],
  ["for (;;) acc.never()", "calls under way"],
  ["await new Promise(() => {})", "nothing will settle"],
  ["const loop = {}; loop.loop = loop; return loop", "circular"],
  ["throw 'plain'", "plain"],
  ["\nconst = 1", "syntax error at line 2"],
  ["import fs from 'node:fs'", "syntax error"],
  ["  ", "empty"],
])("%j ends with a clear error", async (code, message) => {
  await expect(run(code)).rejects.toThrow(message);
});

test("computing has a limit that a script cannot catch, even inside a built-in", async () => {
  const code = "const all = []; all.length = 2 ** 32 - 1; for (;;) try { all.indexOf(1) } catch {}";
  await expect(run(code)).rejects.toMatchObject({ code: "timed_out" });
});

test("an abort ends a script that waits", async () => {
  const stop = new AbortController();
  const abort = async () => stop.abort(new Error("Stopped."));
  await expect(run("await abort(); await never()", { abort }, stop.signal)).rejects.toThrow("Stopped.");
});

test.each(["ls -la", "git status && npm test", "#!/bin/bash\nx=1", "acc launch fix it", "pwd", "./run.sh", "cd .."])(
  "%j is refused as shell text",
  async (code) => {
    await expect(run(code)).rejects.toMatchObject({
      message: expect.stringContaining("shell"),
      hint: expect.stringContaining("acc.list()"),
    });
  },
);

test.each(["acc.echo(1)", "acc\n  .echo(1)", "echo (1)", "find = 1"])("%j is not shell text", async (code) => {
  await expect(run(code)).resolves.toBeDefined();
});
