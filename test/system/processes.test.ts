import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { expect, test } from "vitest";
import { endProcesses, processTree, workingFolders } from "../../src/system/processes.ts";
import { scratchDir } from "../store/samples.ts";

test("a tree holds orphans and children without the marker, and ends although it ignores SIGTERM", async () => {
  const [mark, cwd] = [`naïve ${randomUUID()}`, scratchDir()];
  const script = "trap '' TERM; (sleep 300 & echo $!); env -i /bin/sleep 300 & echo $!; echo; wait";
  const root = spawn("sh", ["-c", script], { cwd, env: { PATH: process.env.PATH, MARK: mark } });
  let output = "";
  while (!output.endsWith("\n\n")) output += (await once(root.stdout, "data"))[0];
  const tree = processTree(root.pid, `MARK=${mark}`, []);
  expect(tree.map(({ pid }) => pid).sort()).toEqual([root.pid, ...output.trim().split("\n").map(Number)].sort());
  expect(processTree(root.pid, "MARK=other", [root.pid])).toEqual([]);
  expect(workingFolders()).toContain(cwd);
  await endProcesses(tree);
  expect(workingFolders()).not.toContain(cwd);
});

test("a marker counts in the environment only, and not among a command's words", async () => {
  const marker = `MARK=${randomUUID()}`;
  const bystander = spawn("sh", ["-c", "echo; read _", marker]);
  await once(bystander.stdout, "data");
  expect(processTree(null, marker, [])).toEqual([]);
  bystander.kill();
});
