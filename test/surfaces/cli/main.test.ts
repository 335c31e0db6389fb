import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import manifest from "../../../package.json" with { type: "json" };
import { SHELL } from "../../../src/surfaces/cli/dialect.ts";
import { readText } from "../../../src/surfaces/cli/read-text.ts";
import { parseArgv, parseLine, syntaxOf } from "../../../src/surfaces/command-line/parse.ts";
import { ACC, say, sharedScene } from "../../rig/index.ts";

const scene = sharedScene({ harness: "claude-code" });
const job = scene.session("job");
const TASK = "first line\n\n“second” 日本語";

test.each(SHELL.verbs)("$name describes each flag, and its examples can be read", async (entry) => {
  const { flags, operation } = await syntaxOf(entry, SHELL);
  expect(flags.filter(({ description }) => !description)).toEqual([]);
  expect(operation.examples).not.toEqual([]);
  for (const example of operation.examples) expect((await parseLine(example, SHELL)).entry, example).toBe(entry);
  expect((await parseArgv([...entry.name.split(" "), "--help"], SHELL)).kind).toBe("help");
});

test("--version prints the version", async () => {
  expect((await scene.acc("--version")).stdout).toBe(manifest.version);
});

test("a task may come from standard input", async () => {
  scene.model.on("first line", say("Read."));
  const args = [ACC, "launch", "--name", "job", "--permission-mode", "DEFAULT", "--file", "-"];
  await scene.exec(process.execPath, args, { stdin: "pipe", input: `\ufeff${TASK.replaceAll("\n", "\r\n")}\r\n` });
  await job.finished("Read.");
  expect(job.events("user").map(({ text }) => text)).toEqual([TASK]);
});

test("it works from a folder that has been removed", async () => {
  const script = 'mkdir gone && cd gone && rmdir ../gone && "$@"';
  expect((await scene.exec("bash", ["-c", script, "bash", process.execPath, ACC, "list"])).stdout).toContain("job");
});

test("a file may be UTF-16, but not another encoding, nor too large", async () => {
  const saved = (bytes: Buffer) => {
    writeFileSync(join(scene.cwd, "task"), bytes);
    return readText(join(scene.cwd, "task"));
  };
  const utf16 = Buffer.from(`\ufeff${TASK}`, "utf16le");
  expect([await saved(utf16), await saved(utf16.swap16())]).toEqual([TASK, TASK]);
  await expect(saved(Buffer.from("café", "latin1"))).rejects.toThrow("not UTF-8 or UTF-16");
  await expect(saved(Buffer.alloc(3e6, "x"))).rejects.toThrow("larger than 1 MB");
});

test.each([
  [["stauts"], 2, "usage", "Did you mean status?"],
  [["send", "--file", "task", "words"], 2, "usage", "both"],
  [["status", "-s", "nobody"], 3, "not_found", "nobody"],
  [["send", "--file", "missing"], 3, "not_found", "missing"],
  [["approve"], 4, "refused", "job"],
  [["wait", "--for", "ended", "--timeout", "50ms"], 5, "timed_out", "idle"],
])("%j exits %i", async (args, exitCode, code, words) => {
  const result = await scene.attempt(...args, "--json");
  expect(result).toMatchObject({ exitCode, stderr: expect.stringContaining(words) });
  expect(JSON.parse(result.stdout).error.code).toBe(code);
});

test("events prints every page, one event a line, and a reader may stop early", async () => {
  scene.store.transaction(() => {
    for (let count = 0; count < 2500; count++) {
      scene.store.journal.append(job.stored.id, {
        type: "notice",
        level: "info",
        text: `${count} \x9b${"x".repeat(200)}`,
      });
    }
  });
  expect(await scene.jsonLines("events")).toEqual(job.events());
  expect(await scene.jsonLines("events", "--limit", "2")).toHaveLength(2);
  const piped = ['set -o pipefail; "$@" | head -1', "bash", process.execPath, ACC, "events", "--follow"];
  expect(await scene.exec("bash", ["-c", ...piped])).toMatchObject({ stdout: "job started", stderr: "" });
});

test("events --follow outlives the watcher, and ends with the session", async () => {
  const after = job.mark() - 1;
  const follower = job.acc("events", "--follow", "--json", "--after", String(after));
  await once(follower.stdout, "data");
  const { watcherPid } = job.stored;
  process.kill(watcherPid, "SIGKILL");
  await scene.until("a new watcher", () => ![null, watcherPid].includes(job.stored.watcherPid));
  await job.acc("stop");
  const printed = (await follower).stdout.split("\n").map((line) => JSON.parse(line));
  expect(printed).toEqual(job.events(undefined, after));
  expect(printed.at(-1).type).toBe("ended");
});
