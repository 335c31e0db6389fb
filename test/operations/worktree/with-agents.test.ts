import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openScene, run, type SessionHandle, say } from "../../rig/index.ts";
import { FAILED_CHECK, FAILED_JOB, GitHub } from "./github.ts";

const UNASKED = ["--permission-mode", "acceptEdits"];

const report = (job: SessionHandle, kind: string, after = 0) =>
  job.scene.until(`a ${kind} report`, () => job.events("worktree", after).find(({ data }) => data?.kind === kind));

test("Claude Code: a decision, a conflict handed back, and follow-ups after a merge and a discard", async () => {
  const scene = await openScene({ harness: "claude-code", git: true, files: { "app/a.txt": "start\n" } });
  scene.model.on("change it", run("echo agent > a.txt"), say("Changed."));
  scene.model.on("are in conflict", run("echo both > a.txt"), say("Resolved."));
  scene.model.on("one more", run("echo more > more.txt"), say("Added."));
  scene.model.on("where are you", run("ls > listing.txt"), say("Here."));
  const job = await scene.launch("change it", "--cwd", join(scene.cwd, "app"), ...UNASKED);
  await report(job, "decision");
  await job.acc("compact");
  await job.event("compacted");
  await job.state("idle");
  const { worktree } = await job.status();
  expect([worktree.state, scene.read("app/a.txt")]).toEqual(["needs decision", "start\n"]);

  scene.write("app/a.txt", "user\n");
  await scene.git("commit", "-am", "The user's");
  let mark = job.mark();
  expect(await job.attempt("merge")).toMatchObject({
    exitCode: 4,
    stderr: expect.stringContaining("Its agent is resolving"),
  });
  await report(job, "decision", mark);
  await job.acc("merge", "--squash");
  expect([scene.read("app/a.txt"), (await job.status()).worktree.state]).toEqual(["both\n", "merged"]);

  mark = job.mark();
  await job.send("one more");
  await report(job, "decision", mark);
  expect((await job.json("diff")).changes).toMatchObject({ commits: [], files: [{ path: "app/more.txt" }] });
  await job.acc("discard");
  expect([job.stored.state, existsSync(worktree.path), (await job.attempt("send", "hello")).exitCode]).toEqual([
    "ended",
    false,
    4,
  ]);

  await job.acc("resume");
  await job.send("where are you");
  await job.finished("Here.");
  expect(scene.read(join(worktree.path, "app/listing.txt"))).toBe("a.txt\nlisting.txt\n");
});

test("Codex: auto-merge, removal once it is suspended, and a fresh worktree for the next message", async () => {
  const scene = await openScene({ harness: "codex", git: true });
  scene.model.on("add one", run("echo 1 > one.txt"), say("One."));
  scene.model.on("add two", run("cat one.txt one.txt > two.txt"), say("Two."));
  const job = await scene.launch("add one", "--worktree", "auto-merge", ...UNASKED);
  await report(job, "merged");
  await job.acc("suspend");
  await scene.until("the removal", () => job.stored.worktree?.removedAt);

  const mark = job.mark();
  await job.send("add two");
  await report(job, "merged", mark);
  expect(await scene.git("log", "--format=%s")).toBe("add two\nadd one\nStart");
  expect([scene.read("two.txt"), await scene.git("status", "--porcelain")]).toEqual(["1\n1\n", ""]);
});

test("OpenCode: auto-pr, a failing check's log handed to the stopped agent, and the merge noticed", async () => {
  const scene = await openScene({ harness: "opencode", git: true, settings: { pullRequestPollSec: 3 } });
  const github = await new GitHub().open(scene);
  Object.assign(github, { checks: [FAILED_CHECK], jobs: { 7: FAILED_JOB } });
  scene.model.on("add a sum", run("echo 3 > sum.txt"), say("Added."));
  scene.model.on("expected 2, got 3", run("echo 2 > sum.txt"), say("Fixed."));
  const job = await scene.launch("add a sum", "--worktree", "auto-pr", ...UNASKED);
  await report(job, "checks failed");
  await job.acc("stop");

  const mark = job.mark();
  await job.acc("fix");
  await report(job, "pr", mark);
  await github.squashMerge(github.pulls[0]);
  await report(job, "pr merged");
  expect([await github.git("show", "main:sum.txt"), github.pulls.length]).toEqual(["2", 1]);
  expect((await job.status()).worktree.state).toBe("merged");
});

test.each(["claude-code", "codex", "opencode"])("%s: a fork works in a worktree of its own", async (harness) => {
  const scene = await openScene({ harness, git: true });
  scene.model.on("draft it", run("echo draft > draft.txt"), say("Drafted."));
  scene.model.on("another way", run("cat draft.txt > other.txt"), say("Tried."));
  const job = await scene.launch("draft it", ...UNASKED);
  const finish = async (session: SessionHandle) => {
    while ((await session.json("wait")).prompt) await session.acc("approve");
  };
  await finish(job);
  await job.acc("fork", "--name", "other", "another way");
  const fork = scene.session("other");
  await finish(fork);

  const filesOf = async (session: SessionHandle) => (await session.json("diff")).changes.files.map(({ path }) => path);
  expect([await filesOf(job), await filesOf(fork)]).toEqual([["draft.txt"], ["draft.txt", "other.txt"]]);
  await job.acc("discard");
  await fork.acc("merge");
  expect(scene.read("other.txt")).toBe("draft\n");
});
