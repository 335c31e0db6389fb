import { copyFileSync, globSync, renameSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { processTree } from "../../src/system/processes.ts";
import { held, runWithPermission, type SessionHandle, say, sharedScene } from "../rig/index.ts";

const scene = sharedScene({ harness: "claude-code" });
const DEFAULT_MODE = ["--permission-mode", "default"];
let turns = 0;

/** Plays one turn whose reply is held back until `meanwhile` has run. */
async function turn(job: SessionHandle, meanwhile: (release: () => void) => unknown = (release) => release()) {
  const [cue, reply] = [`Chore ${++turns}.`, `Reply ${turns}.`];
  const step = held(say(reply));
  scene.model.on(cue, step);
  await job.send(cue);
  await scene.model.reached(step);
  await meanwhile(step.release);
  await job.finished(reply);
  return reply;
}

async function fresh(...flags: string[]) {
  const job = await scene.launch("Get ready", ...DEFAULT_MODE, ...flags);
  await job.finished("Done.");
  return job;
}

const said = (job: SessionHandle) => job.events("assistant").map(({ text }) => text);
const logOf = (job: SessionHandle) =>
  globSync(join(scene.home.dir, ".claude/projects/*", `${job.stored.conversationId}.jsonl`))[0];
const complaints = (job: SessionHandle) => scene.read(join(scene.store.sessionDir(job.stored.id), "watcher.log"));

test("a log that is replaced, truncated or deleted in mid-turn loses and repeats nothing", async () => {
  const job = await fresh();
  const harms = [
    (log: string) => {
      copyFileSync(log, `${log}.copy`);
      renameSync(`${log}.copy`, log);
    },
    truncateSync,
    rmSync,
  ];
  const replies = [];
  for (const harm of harms) {
    replies.push(
      await turn(job, (release) => {
        harm(logOf(job));
        release();
      }),
    );
  }
  expect(said(job)).toEqual(["Done.", ...replies]);
  await job.acc("stop");
});

test("a locked store delays events and loses none", async () => {
  const job = await fresh();
  const reply = await turn(job, async (release) => {
    const intruder = new DatabaseSync(join(scene.store.dir, "paneward.db"), { timeout: 10_000 });
    intruder.exec("BEGIN IMMEDIATE");
    release();
    const { exitCode, all } = await job.attempt("send", "Not now");
    expect([exitCode, all]).toEqual([1, expect.stringContaining("is locked by another program")]);
    await expect.poll(() => complaints(job)).toContain("is locked");
    intruder.close();
  });
  expect(said(job)).toEqual(["Done.", reply]);
  expect(job.events("user")).toHaveLength(2);
  await job.acc("stop");
});

// A file size limit fails a process's writes as a full disk does, and needs no root.
test.runIf(process.platform === "linux")("a watcher that cannot write carries on once it can", async () => {
  const job = await fresh();
  const { watcherPid } = job.stored;
  const limit = (size: string) => scene.exec("prlimit", ["--pid", String(watcherPid), `--fsize=${size}:`]);
  const reply = await turn(job, async (release) => {
    await limit("4096");
    release();
    await expect.poll(() => complaints(job)).toContain("could not be read or written");
    expect(said(job)).toEqual(["Done."]);
    await limit("unlimited");
  });
  expect([said(job), job.stored.watcherPid]).toEqual([["Done.", reply], watcherPid]);
  await job.acc("stop");
});

test("stop ends what the agent left running in the background, and a harness that hangs", async () => {
  scene.model.on("Start a server", runWithPermission("setsid nohup sleep 600 >/dev/null 2>&1 &"), say("It runs."));
  const job = await scene.launch("Start a server", ...DEFAULT_MODE);
  await job.prompt("permission");
  await job.acc("approve");
  await job.finished("It runs.");
  const { id, pane, watcherPid } = job.stored;
  const left = () => processTree(null, `PANEWARD_SESSION=${id}`, []).map(({ pid }) => pid);
  expect(left().filter((pid) => pid !== pane.pid)).not.toEqual([]);
  process.kill(pane.pid, "SIGSTOP");
  await job.acc("stop");
  expect(left()).toEqual([]);
  await expect.poll(() => processTree(watcherPid, "NO_SUCH=marker", [])).toEqual([]);
});

test("of launches at the same moment, all with names of their own run, and one of two with the same", async () => {
  const names = ["twin", "twin", "a", "b", "c", "d"];
  const launches = await Promise.all(
    names.map((name) => scene.attempt("launch", "--name", name, ...DEFAULT_MODE, "Race")),
  );
  expect(launches.map(({ exitCode }) => exitCode).sort()).toEqual([0, 0, 0, 0, 0, 4]);
  const jobs = [...new Set(names)].map((name) => scene.session(name));
  await Promise.all(jobs.map((job) => job.finished("Done.")));
  expect(await scene.panes()).toEqual(["a", "b", "c", "d", "twin"]);
  await Promise.all(jobs.map((job) => job.acc("stop")));
  expect(await scene.panes()).toEqual([]);
});

test("a tmux server that crashes takes no other session with it", async () => {
  const [unlucky, other] = await Promise.all([1, 2].map(() => scene.launch("Rest", ...DEFAULT_MODE)));
  await Promise.all([unlucky, other].map((job) => job.finished("Done.")));
  process.kill(Number(await unlucky.tmux("display-message", "-p", "#{pid}")), "SIGKILL");
  await unlucky.state("ended");
  expect(await scene.panes()).toEqual([other.name]);
  await other.acc("stop");
});

test("an idle session is suspended, but not while someone is attached", async () => {
  scene.configure({ suspendAfterSec: 1 });
  const step = held(say("Resting."));
  scene.model.on("Rest soon", step);
  const watched = await scene.launch("Rest soon", ...DEFAULT_MODE);
  const outer = (...args: string[]) => scene.exec("tmux", ["-S", join(scene.home.root, "outer.sock"), ...args]);
  await outer(
    "-f",
    "/dev/null",
    "new-session",
    "-d",
    "-x",
    "100",
    "-y",
    "30",
    "env",
    "-u",
    "TMUX",
    ...(await watched.json("attach")).argv,
  );
  await expect.poll(() => watched.tmux("display-message", "-p", "#{pane_width}")).toBe("100");
  step.release();
  await watched.finished("Resting.");

  // This one went idle later, so its suspension shows that the other's time is up too.
  const alone = await scene.launch("Get ready", ...DEFAULT_MODE);
  expect((await alone.event("suspended")).reason).toBe("Idle for 1s.");
  expect(watched.stored.state).toBe("idle");
  await outer("kill-server");
  await watched.state("suspended");
  scene.configure();
});
