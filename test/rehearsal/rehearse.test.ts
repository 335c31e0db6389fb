import { chmodSync, globSync, readdirSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BUILT_IN_HARNESSES } from "../../src/harness/registry.ts";
import { processTree } from "../../src/system/processes.ts";
import { ACC, openScene, type Scene } from "../rig/index.ts";

/** The rehearsal makes its own home in the scene's temporary folder, and must take it away again. */
const homesLeft = (scene: Scene) => globSync("pw-*", { cwd: scene.env.TMPDIR });

test.for(BUILT_IN_HARNESSES)("every step holds with %s, and the user's home stays untouched", async (harness) => {
  const scene = await openScene({ programs: [harness] });
  const { stdout, stderr } = await scene.acc("rehearse", "--harness", harness, "--save", "report");
  expect(stdout.match(/^✓/gm)).toHaveLength(8);
  expect(stderr).toMatch(/- {2}return "Hello " \+ name;\n.*\+ {2}return "Welcome back/);

  expect(scene.read("report/2-form.txt")).toContain("Which tone should the greeting take?");
  expect(scene.read("report/5-permission.ansi")).toContain("\x1b[");
  expect(scene.read("report/events.jsonl")).toContain('"type":"finished"');
  expect(globSync("report/home/.*/**/*.{jsonl,db}", { cwd: scene.cwd })).not.toEqual([]);

  expect(readdirSync(scene.home.dir)).toEqual([".gitconfig"]);
  expect(scene.store.journal.head()).toBe(0);
  expect(homesLeft(scene)).toEqual([]);
});

test("a harness that breaks fails its step, with its last words, and exit code 1", async () => {
  const broken = '#!/bin/sh\n[ "$1" = --version ] && echo 99.0.0 && exit\necho "It broke on start." && exit 3\n';
  const scene = await openScene({ files: { claude: broken } });
  chmodSync(join(scene.cwd, "claude"), 0o755);
  scene.configure({ harnesses: { "claude-code": { command: [join(scene.cwd, "claude")] } } });
  const { exitCode, stdout } = await scene.attempt("rehearse", "--json", "--save", "report");
  const { steps, version } = JSON.parse(stdout);
  expect([exitCode, version]).toEqual([1, "99.0.0"]);
  expect(steps[0]).toMatchObject({ outcome: "fails", problem: expect.stringContaining("It broke on start.") });
  expect(steps[1].outcome).toBe("not reached");
  expect(JSON.parse(scene.read("report/explain.json") ?? "").state).toBe("ended");
});

test("a missing harness and a folder in use are refused before anything starts", async () => {
  const scene = await openScene({ programs: ["codex"], files: { "report/mine.txt": "keep" } });
  scene.configure({ harnesses: { opencode: { command: ["not-installed"] } } });
  expect(await scene.attempt("rehearse", "opencode")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("Install it:"),
  });
  expect(await scene.attempt("rehearse", "codex", "--save", "report")).toMatchObject({
    exitCode: 4,
    stderr: expect.stringContaining("is not empty"),
  });
  expect(homesLeft(scene)).toEqual([]);
});

test.for(["SIGINT", "SIGHUP"] as const)("%s in the middle leaves no process or file behind", async (signal) => {
  const scene = await openScene({ programs: ["claude-code"] });
  const rehearsal = scene.exec(process.execPath, [ACC, "rehearse"], { reject: false });
  let marker = "";
  for await (const line of rehearsal.iterable({ from: "stderr" })) {
    if (!line.startsWith("$ acc form")) continue;
    marker = `PANEWARD_STATE_DIR=${join(scene.env.TMPDIR, homesLeft(scene)[0], "state")}`;
    expect(processTree(null, marker, [])).not.toEqual([]);
    rehearsal.kill(signal);
  }
  expect((await rehearsal).exitCode).toBe(128 + constants.signals[signal]);
  expect(processTree(null, marker, [])).toEqual([]);
  expect(homesLeft(scene)).toEqual([]);
});
