import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { projectDir } from "../../../src/harness/claude-code/files.ts";
import harness from "../../../src/harness/claude-code/index.ts";
import { launchedFolders } from "../../../src/harness/claude-code/trust.ts";

const root = realpathSync(mkdtempSync(join(tmpdir(), "pw-")));
afterAll(() => rmSync(root, { recursive: true }));

const config = join(root, "config");
const env = { HOME: root, CLAUDE_CONFIG_DIR: config };
const folders = { cwd: root, sessionDir: root, attachmentsDir: root };
const spec = { executable: "claude", arguments: [], ...folders, env, permissionMode: "plan" };
const idOf = (digit: number) => "00000000-0000-0000-0000-000000000000".replaceAll("0", String(digit));

function write(path: string, content: string) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** The recorded conversation, as begun in `cwd`. A higher digit is newer. */
function saveConversation(digit: number, cwd: string, more = "") {
  const recorded = readFileSync(join(import.meta.dirname, "fixtures/transcript.jsonl"), "utf8");
  const path = join(projectDir(config, cwd), `${idOf(digit)}.jsonl`);
  write(path, recorded.replace(/"cwd":"[^"]*"/g, `"cwd":"${cwd}"`) + more);
  utimesSync(path, digit, digit);
}

saveConversation(1, "/code/a.b");
saveConversation(2, "/code/a-b", '{"type":"custom-title","customTitle":"Named"}\n');
saveConversation(3, "/code/c");

test("a provider-qualified model and an effort in any case become flags", async () => {
  const { argv, conversationId } = await harness.command({ ...spec, model: "anthropic/opus", effort: "High" });
  expect(argv.slice(-3)).toEqual([`--session-id=${conversationId}`, "--model=opus", "--effort=high"]);
});

test("an unknown effort is refused with the known ones", async () => {
  await expect(harness.command({ ...spec, effort: "huge" })).rejects.toMatchObject({ code: "usage", hint: /xhigh/ });
});

test("a resume keeps the id, a fork gets its own, and a lost conversation is refused", async () => {
  const resume = (digit, fork) => harness.command({ ...spec, resume: { conversationId: idOf(digit), fork } });
  expect((await resume(1, false)).conversationId).toBe(idOf(1));
  expect((await resume(1, true)).conversationId).not.toBe(idOf(1));
  await expect(resume(9, false)).rejects.toMatchObject({ code: "not_found" });
});

test("conversations are listed newest first, and open only while their program runs", async () => {
  const dead = Number(execFileSync("sh", ["-c", "echo $$"]));
  write(join(config, `sessions/${process.pid}.json`), JSON.stringify({ pid: process.pid, sessionId: idOf(2) }));
  write(join(config, `sessions/${dead}.json`), JSON.stringify({ pid: dead, sessionId: idOf(3) }));
  expect(await harness.conversations({ env, limit: 2 })).toEqual([
    { id: idOf(3), cwd: "/code/c", title: "Plan it", updatedAt: 3000, open: false },
    { id: idOf(2), cwd: "/code/a-b", title: "Named", updatedAt: 2000, open: true },
  ]);
  expect(await harness.conversations({ env, limit: 9, cwd: "/code/a.b" })).toMatchObject([{ id: idOf(1) }]);
  expect(await harness.conversations({ env, limit: 9, id: idOf(2) })).toMatchObject([{ title: "Named" }]);
});

test("a repository is trusted for its own worktree, and not for a subfolder or a pretender", () => {
  const repository = join(root, "repository");
  write(join(repository, "sub/file"), "");
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.invalid", ...args], {
      cwd: repository,
      env: { PATH: process.env.PATH, HOME: root },
      stdio: "ignore",
    });
  git("init");
  git("add", ".");
  git("commit", "-m", "Start");
  git("worktree", "add", "../tree");
  write(join(root, "pretender/.git"), readFileSync(join(root, "tree/.git"), "utf8"));
  expect(launchedFolders(join(root, "tree/sub"))).toEqual([join(root, "tree/sub"), repository]);
  expect(launchedFolders(join(repository, "sub"))).toEqual([join(repository, "sub")]);
  expect(launchedFolders(join(root, "pretender"))).toEqual([join(root, "pretender")]);
});
