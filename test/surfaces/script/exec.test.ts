import { cpSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import codex from "../../../src/harness/codex/stage.ts";
import opencode from "../../../src/harness/opencode/stage.ts";
import { openScene, ROOT, say, sharedScene, write } from "../../rig/index.ts";

describe("acc exec", () => {
  const scene = sharedScene();
  const exec = (code: string, ...args: string[]) => {
    scene.write("script.ts", code);
    return scene.attempt("exec", "script.ts", ...args);
  };

  test("prints what a script logs and returns", async () => {
    const code = "console.log(args[0]); const { sessions }: { sessions: [] } = await acc.list(); return sessions";
    expect(await exec(code, "a b")).toMatchObject({ exitCode: 0, stdout: "a b\n[]", stderr: "" });
    expect(JSON.parse((await exec(code, "a b", "--json")).stdout)).toEqual({ value: [], output: ["a b"] });
  });

  test("search and describe find a function and its schemas", async () => {
    const code = 'const [{ name }] = await search("approve a plan"); return (await describe(name)).input.properties';
    expect(JSON.parse((await exec(code)).stdout)).toHaveProperty("choice.type", "integer");
  });

  test.each([
    ["await acc.status({ session: 'nobody' })", 3, "line 1"],
    ["await acc.list({ limit: 'x' })", 2, "limit"],
    ["await acc.postCallbacks()", 1, "not a function"],
    ["for (;;) console.log('x'.repeat(999))", 4, "logged and returned more"],
    ["return 'x'.repeat(1e6)", 4, "logged and returned more"],
    ["for (;;) await acc.list()", 5, "ran for more than 1s"],
  ])("%j exits %i", async (code, exitCode, words) => {
    const timeout = exitCode === 5 ? ["--timeout", "1s"] : [];
    expect(await exec(code, ...timeout)).toMatchObject({ exitCode, stderr: expect.stringContaining(words) });
  });

  test("without QuickJS, nothing runs", async () => {
    for (const part of ["bin", "dist"]) cpSync(join(ROOT, part), join(scene.cwd, "bare", part), { recursive: true });
    scene.write("script.js", 'console.log("ran")');
    const result = await scene.exec(process.execPath, ["bare/bin/acc.cjs", "exec", "script.js"], { reject: false });
    expect(result).toMatchObject({
      exitCode: 1,
      stdout: "",
      stderr: expect.stringContaining("QuickJS could not be loaded"),
    });
  });
});

test("the example runs three harnesses in three worktrees, and names the best", async () => {
  const programs = ["claude-code", "codex", "opencode"];
  const scene = await openScene({ harness: "claude-code", programs, git: true });
  for (const stage of [codex, opencode]) await scene.home.setUp(stage, scene.model);
  const answers = new Map([
    [scene.stage.protocol, "42\nand more\n"],
    [codex.protocol, "42\n"],
    [opencode.protocol, "41\n"],
  ]);
  const steps = new Map(
    [...answers].map(([protocol, text]) => [protocol, [write("answer.txt", text), say("Written.")]]),
  );
  scene.model.respond(({ protocol }) => steps.get(protocol).shift());

  const { stdout } = await scene.acc(
    "exec",
    join(ROOT, "examples/best-of-three.js"),
    "Write the answer",
    "grep 42 answer.txt",
  );
  expect(stdout).toContain("claude-code: passed, changed lines: 2");
  expect(stdout).toContain("opencode: failed");
  expect(stdout).toContain("Best: codex");
  expect(new Set(scene.store.sessions.withWorktrees().map(({ cwd }) => cwd)).size).toBe(3);
  expect(scene.read("answer.txt")).toBeUndefined();
});
