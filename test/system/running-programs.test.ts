import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runningPrograms } from "../../src/system/running-programs.ts";
import { scratchDir } from "../store/samples.ts";

test("a program is found by its command line, with its folder and open files", async () => {
  const [mark, cwd] = [randomUUID(), scratchDir()];
  const child = spawn("sh", ["-c", "exec 5>naïve; echo; read _", mark], { cwd });
  onTestFinished(() => void child.kill());
  await once(child.stdout, "data");
  expect(runningPrograms(new RegExp(` ${mark}$`))).toEqual([
    { commandLine: expect.stringMatching(/^sh -c /), cwd, openPaths: expect.arrayContaining([join(cwd, "naïve")]) },
  ]);
});
