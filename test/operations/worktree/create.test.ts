import { copyFileSync, existsSync, lstatSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { worktreeStep } from "../../../src/operations/worktree/at-launch.ts";
import { failsWith, openShop } from "./shop.ts";

const SETUP = ".openclaw/worktree-setup.sh";

describe("the place", () => {
  test("is in .worktrees, keeps the subfolder and never shows in git status", async () => {
    const { scene, shop } = await openShop({ folder: "my [app] é" });
    scene.write("a.txt", "edited\n");
    const agent = await shop.start("Fix Auth!", {}, { cwd: join(scene.cwd, "src") });
    expect(agent.worktree).toMatchObject({ state: "active", base: "main", strategy: "delegate" });
    expect(agent.worktree.branch).toMatch(/^paneward\/fix-auth-\w{6}$/);
    expect(agent.session).toMatchObject({ project: scene.cwd, cwd: join(agent.worktree.path, "src") });
    expect(agent.worktree.path.startsWith(join(scene.cwd, ".worktrees/"))).toBe(true);
    expect(agent.notes.join("\n")).toContain("Your uncommitted changes");
    expect(await agent.git("status", "--porcelain")).toBe("");
    await scene.git("clean", "-fdx");
    expect(await scene.git("status", "--porcelain")).toBe(" M a.txt");
  });

  test("follows worktreeDir, but never into the repository's own files", async () => {
    const { scene, shop } = await openShop({ settings: { worktreeDir: "~/trees" } });
    expect((await shop.start("a")).worktree.path).toContain(join(scene.home.dir, "trees/project/a-"));
    scene.configure({ worktreeDir: "src" });
    await failsWith(shop.start("b"), "usage", "holds the repository's own files");
  });

  test("the project is the main folder from a linked worktree too, with worktrees off", async () => {
    const { scene, shop } = await openShop();
    const first = await shop.start("first");
    const second = await shop.start("second", { worktree: "off" }, { cwd: join(first.worktree.path, "src") });
    expect(second.session).toMatchObject({ project: scene.cwd, worktree: null });
    await expect(second.call("diff")).rejects.toMatchObject({ hint: expect.stringContaining("diff -s first") });
  });

  test("git variables of a hook that called acc do not redirect it", async () => {
    const { scene, shop } = await openShop();
    Object.assign(scene.env, { GIT_DIR: "/nowhere", GIT_INDEX_FILE: "/nowhere/index" });
    expect((await shop.start("a")).read("src/b.txt")).toBe("b\n");
  });

  test.each([
    ["outside git", async () => {}, "not in a git repository"],
    ["in an empty repository", (scene) => scene.git("init"), "no commit yet"],
  ])("%s the session runs in place and says so, unless a strategy was asked for", async (_, prepare, why) => {
    const { scene, shop } = await openShop({ git: false });
    await prepare(scene);
    const agent = await shop.start("a");
    expect(agent.session).toMatchObject({ cwd: scene.cwd, worktree: null });
    expect(agent.notes[0]).toContain(why);
    await failsWith(shop.start("b", { worktree: "ask" }), "refused", why);
  });

  test("a repository that git distrusts is not taken for a plain folder", async () => {
    const { scene, shop } = await openShop();
    scene.env.GIT_TEST_ASSUME_DIFFERENT_OWNER = "1";
    await failsWith(shop.start("a"), "refused", "safe.directory");
    expect((await shop.start("b", { worktree: "off" })).session.cwd).toBe(scene.cwd);
  });

  test("a folder that git does not track is not swapped for an empty one", async () => {
    const { scene, shop } = await openShop();
    scene.write("notes/todo.txt", "x");
    const agent = await shop.start("a", {}, { cwd: join(scene.cwd, "notes") });
    expect(agent.session).toMatchObject({ cwd: join(scene.cwd, "notes"), worktree: null });
  });
});

describe("the base", () => {
  test("may be a remote branch that was never fetched, and merging makes its local branch", async () => {
    const { scene, shop } = await openShop();
    const remote = join(scene.home.root, "remote.git");
    await scene.git("clone", "--bare", ".", remote);
    await scene.git("-C", remote, "branch", "team/topic");
    await scene.git("remote", "add", "origin", remote);
    await shop.commit({ "later.txt": "x" });
    for (const base of ["team/topic", "origin/team/topic"]) {
      const agent = await shop.start("a", { base });
      expect([agent.worktree.base, agent.read("later.txt")]).toEqual(["team/topic", undefined]);
    }
    await (await shop.worked("b", { "new.txt": "new" }, { base: "origin/team/topic" })).call("merge");
    expect(await scene.git("show", "refs/heads/team/topic:new.txt")).toBe("new");
  });

  test("must be a branch", async () => {
    const { shop } = await openShop();
    await expect(shop.start("a", { base: "mian" })).rejects.toMatchObject({
      code: "not_found",
      hint: "The local branches are: main",
    });
    for (const base of ["--orphan", "main~1", "a b", ""])
      await failsWith(shop.start("a", { base }), "usage", "not a branch");
    await failsWith(shop.start("a", { base: "main", worktree: "off" }), "usage", "--base needs a worktree");
  });

  test("on a detached HEAD is named at the merge", async () => {
    const { scene, shop } = await openShop();
    await scene.git("switch", "--detach");
    await failsWith(shop.start("auto", { worktree: "auto-merge" }), "refused", "HEAD is detached");
    const agent = await shop.worked("a", { "new.txt": "new" });
    await failsWith(agent.call("merge"), "usage", "no base branch");
    await agent.call("merge", { base: "main" });
    expect(await scene.git("show", "main:new.txt")).toBe("new");
    expect(await scene.git("branch", "--show-current")).toBe("");
  });
});

describe(".worktreeinclude", () => {
  test("copies only what it names and git ignores, with modes and links as they are", async () => {
    const files = { ".worktreeinclude": ".env\n*.log\nloose.txt\n!skip.log\n", "deep/x.log": "x", "skip.log": "s" };
    const { scene, shop } = await openShop({ files });
    scene.write("loose.txt", "untracked, not ignored");
    await scene.exec("chmod", ["600", ".env"]);
    symlinkSync("deep/x.log", join(scene.cwd, "link.log"));
    await shop.start("earlier");
    const agent = await shop.start("a");
    expect(agent.notes).toContain("Copied from .worktreeinclude: .env, deep/x.log, link.log");
    expect(lstatSync(join(agent.worktree.path, ".env")).mode & 0o777).toBe(0o600);
    expect(lstatSync(join(agent.worktree.path, "link.log")).isSymbolicLink()).toBe(true);
  });

  test.each(["\ufeff.env\r\n", "\n# keys\n  .env\t\n", "./.env", "x\r.env\r"])("reads %j", async (list) => {
    const { shop } = await openShop({ files: { ".worktreeinclude": list } });
    expect((await shop.start("a")).read(".env")).toBe("KEY=1\n");
  });
});

describe("the set-up script", () => {
  test("runs as committed, after the copies, with no secret of the caller's, and is no change of the agent's", async () => {
    const { scene, shop } = await openShop();
    await shop.executable(SETUP, 'cd "$(dirname "$0")/.."; echo installing; cat .env > seen.txt; env >> seen.txt');
    await scene.git("add", SETUP);
    await scene.git("commit", "-m", "Set-up");
    await shop.executable(SETUP, "exit 1");
    scene.env.SOME_API_KEY = "made-up";
    const agent = await shop.start("a");
    expect(agent.read("seen.txt")).toMatch(/^KEY=1\n/);
    expect(agent.read("seen.txt")).toContain(`OPENCLAW_SOURCE_TREE_PATH=${scene.cwd}\n`);
    expect(agent.read("seen.txt")).not.toContain("made-up");
    expect(shop.progress).toContain("installing");
    expect(await agent.state()).toBe("no change");
  });

  test("that changes a tracked file says so", async () => {
    const { scene, shop } = await openShop();
    await shop.executable(SETUP, "echo more >> a.txt");
    await scene.git("add", SETUP);
    await scene.git("commit", "-m", "Set-up");
    expect((await shop.start("a")).notes.at(-1)).toContain("changed a.txt, which will count as the agent's work");
  });

  test.each([
    ["echo no network; exit 3", 60, "failed", /exited with 3:\nno network/],
    ["sleep 60", 0.2, "timed_out", /timed out/],
  ])("that fails (%s) leaves nothing behind", async (script, worktreeSetupTimeoutSec, code, message) => {
    const { scene, shop } = await openShop({ settings: { worktreeSetupTimeoutSec } });
    await shop.executable(SETUP, `touch junk; ${script}`);
    await scene.git("add", SETUP);
    await scene.git("commit", "-m", "Set-up");
    await failsWith(shop.start("a"), code, message);
    expect(await scene.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
    expect([".worktrees", ".git/worktrees"].filter((path) => existsSync(join(scene.cwd, path)))).toEqual([]);
  });

  test("is not run uncommitted, and a failing post-checkout hook is only noted", async () => {
    const { shop } = await openShop();
    await shop.executable(SETUP, "exit 1");
    await shop.executable(".git/hooks/post-checkout", "echo hook broke >&2; exit 1");
    expect((await shop.start("a")).notes.join("\n")).toMatch(/hook broke.*was not run/s);
  });
});

describe("a resume", () => {
  test("makes a worktree that was deleted by hand again, on its branch, with the base's set-up script", async () => {
    const { scene, shop } = await openShop();
    await shop.executable(SETUP, "echo base > who.log");
    await scene.git("add", SETUP);
    await scene.git("commit", "-m", "Set-up");
    const agent = await shop.start("a");
    await agent.commit({ [SETUP]: "#!/bin/sh\necho agent > who.log\n" });
    rmSync(agent.worktree.path, { recursive: true });
    await worktreeStep.beforeResume?.(agent.session, shop.context());
    expect([agent.read("who.log"), agent.read(".env")]).toEqual(["base\n", "KEY=1\n"]);
    expect(agent.read(SETUP)).toContain("agent");
    expect(readdirSync(join(agent.worktree.path, ".openclaw"))).toHaveLength(1);
  });

  test("after a merge starts afresh from the base, and follows a worktree that was moved", async () => {
    const { scene, shop } = await openShop();
    const agent = await shop.worked("a", { "new.txt": "new" });
    await agent.call("merge", { squash: true });
    await shop.commit({ "later.txt": "later" });
    await worktreeStep.beforeResume?.(agent.session, shop.context());
    expect([agent.read("new.txt"), agent.read("later.txt"), await agent.state()]).toEqual([
      "new",
      "later",
      "no change",
    ]);
    const moved = join(scene.home.root, "moved");
    await scene.git("worktree", "move", agent.worktree.path, moved);
    await worktreeStep.beforeResume?.(agent.session, shop.context());
    expect(agent.session.cwd).toBe(moved);
  });
});

describe("a checkout that was cut off", () => {
  /** As a reboot in mid-checkout leaves it: some files, and no index. */
  async function cutOff() {
    const { scene, shop } = await openShop();
    scene.write(".git/info/attributes", "src/* filter=probe\n");
    const copy = join(scene.home.root, "stamp");
    await scene.git("config", "filter.probe.smudge", `cp "$(git rev-parse --git-dir)/paneward.json" ${copy}; cat`);
    const agent = await shop.start("a");
    const { gitDir, path } = agent.worktree;
    copyFileSync(copy, join(gitDir, "paneward.json"));
    for (const gone of [join(gitDir, "index"), join(path, "src"), join(path, ".env")])
      rmSync(gone, { recursive: true });
    return { shop, agent };
  }

  test("is not offered as the deletion of every file, and is cleaned up", async () => {
    const { agent } = await cutOff();
    await agent.finish("failed");
    expect([agent.reports, await agent.state()]).toEqual([[], "no change"]);
    await failsWith(agent.call("merge"), "refused", "no changes");
    await agent.cleanup();
    expect(agent.exists).toBe(false);
  });

  test("is made again by a resume", async () => {
    const { shop, agent } = await cutOff();
    await worktreeStep.beforeResume?.(agent.session, shop.context());
    expect([agent.read("src/b.txt"), await agent.git("status", "--porcelain")]).toEqual(["b\n", ""]);
  });
});

test("a fork starts with the original's work, and lands on its base without it", async () => {
  const { scene, shop } = await openShop();
  const original = await shop.start("original");
  await original.commit({ "done.txt": "done" });
  original.write("new/draft.txt", "draft");
  const cwd = join(original.worktree.path, "new");
  const fork = await shop.start("fork", { worktree: "ask", from: { fork: true } }, { cwd });
  expect(fork.worktree).toMatchObject({ base: "main", source: scene.cwd });
  expect(await fork.git("rev-parse", "HEAD")).toBe(await original.git("rev-parse", "HEAD"));
  expect(await original.git("status", "--porcelain")).toBe("?? new/");

  await original.call("discard");
  fork.write("own.txt", "own");
  await fork.call("merge");
  expect(["done.txt", "new/draft.txt", "own.txt"].map((path) => scene.read(path))).toEqual(["done", "draft", "own"]);
  expect(await scene.git("ls-files", ".env")).toBe("");
});
