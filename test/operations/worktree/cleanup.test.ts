import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Scene } from "../../rig/index.ts";
import { failsWith, LINES, openShop } from "./shop.ts";

const ONE = LINES.replace("one", "ONE");
const BOTH = ONE.replace("nine", "NINE");

describe("what the user does by hand is noticed", () => {
  type Way = (scene: Scene, branch: string) => Promise<unknown>;
  const squash: Way = async (scene, branch) => {
    await scene.git("merge", "--squash", branch);
    await scene.git("commit", "-m", "Squashed");
  };
  const interleaved: Way = async (scene, branch) => {
    await scene.git("cherry-pick", `${branch}^`);
    scene.write("a.txt", ONE.replace("ONE", "Uno"));
    await scene.git("commit", "-am", "Between");
    await scene.git("cherry-pick", branch);
  };
  const reindented: Way = async (scene, branch) => {
    scene.write("a.txt", LINES.replace("one", "  ONE"));
    await scene.git("commit", "-am", "Almost");
    await scene.git("cherry-pick", branch);
  };
  test.each<[string, string, Way]>([
    ["a merge", "merged", (scene, branch) => scene.git("merge", "--no-edit", branch)],
    ["a rebase", "released", (scene, branch) => scene.git("cherry-pick", `main..${branch}`)],
    ["a squash", "released", squash],
    ["cherry-picks with an edit between them", "released", interleaved],
    ["one cherry-pick of two", "needs decision", (scene, branch) => scene.git("cherry-pick", branch)],
    ["a twin that differs in white space", "needs decision", reindented],
  ])("%s is %s, even once the base has rewritten those lines", async (_, state, way) => {
    const { scene, shop } = await openShop();
    const agent = await shop.start("a");
    await agent.commit({ "a.txt": ONE });
    const tip = await agent.commit({ "a.txt": BOTH });
    await shop.commit({ "user.txt": "u" });
    await way(scene, agent.worktree.branch);
    await shop.commit({ "a.txt": "all new\n" });

    expect([await agent.state(), agent.worktree.state]).toEqual([state, state]);
    expect((await agent.cleanup()).action).toBe(state === "needs decision" ? "kept" : "removed");
    expect(await scene.git("for-each-ref", "--contains", tip)).not.toBe("");
  });

  test("a deleted folder, then a deleted branch, then a deleted repository", async () => {
    const { scene, shop } = await openShop();
    const [agent, other] = [await shop.start("a"), await shop.worked("b", { "x.txt": "x" })];
    await agent.commit({ "new.txt": "new" });
    rmSync(agent.worktree.path, { recursive: true });
    expect((await agent.call("worktrees")).worktrees).toMatchObject([
      { state: "needs decision", problem: "its folder has been deleted" },
    ]);
    expect((await agent.cleanup()).action).toBe("kept");
    await scene.git("worktree", "prune");
    await scene.git("branch", "-D", agent.worktree.branch);
    expect(await agent.cleanup()).toMatchObject({ state: "dismissed", action: "removed" });
    rmSync(scene.cwd, { recursive: true });
    expect((await other.call("worktrees")).worktrees[0].problem).toContain("repository has been moved or deleted");
    expect((await other.cleanup()).action).toBe("removed");
  });
});

describe("cleanup", () => {
  test("gives a reason for each worktree, and removes only the safe ones", async () => {
    const { scene, shop } = await openShop();
    await scene.git("config", "status.showUntrackedFiles", "no");
    await shop.start("unused");
    await shop.worked("untracked", { "new.txt": "new" });
    await shop.worked("edited", { "a.txt": "edited" });
    await (await shop.start("committed")).commit({ "new.txt": "new" });
    const detached = await shop.start("detached");
    await detached.git("switch", "--detach");
    await detached.commit({ "new.txt": "new" });
    await shop.start("live", {}, { state: "idle" });
    await shop.start(
      "fork",
      { worktree: "off" },
      { state: "suspended", cwd: (await shop.start("forked")).worktree.path },
    );
    await scene.git("worktree", "lock", (await shop.start("locked")).worktree.path);
    await (await shop.start("nested")).git("init", "inner");
    const replaced = await shop.start("replaced");
    rmSync(join(replaced.worktree.path, ".git"));
    const visitor = scene.exec("sleep", ["60"], { cwd: (await shop.start("visited")).worktree.path, reject: false });

    const preview = (await shop.call("cleanup")).worktrees;
    expect(preview.every(({ path }) => existsSync(path))).toBe(true);
    const done = (await shop.call("cleanup", { mode: "clean_safe" })).worktrees;
    visitor.kill();
    expect(Object.fromEntries(done.map(({ session, action, reason }) => [session, `${action}: ${reason}`]))).toEqual({
      unused: "removed: it holds no work",
      untracked: "kept: it has uncommitted or untracked files: new.txt",
      edited: "kept: it has uncommitted or untracked files: a.txt",
      committed: "kept: it has commits that main lacks",
      detached: "kept: it has commits that main lacks",
      live: "kept: it is in use by live, which is idle",
      forked: "kept: it is in use by fork, which is suspended",
      locked: "kept: it is locked (git worktree unlock)",
      nested: "kept: it has uncommitted or untracked files: inner",
      replaced: `kept: ${replaced.worktree.path} is no longer the worktree that paneward made`,
      visited: "kept: a shell or program is open in it",
    });
    expect(preview.map(({ reason }) => reason)).toEqual(done.map(({ reason }) => reason));
    expect(done.filter(({ path }) => !existsSync(path)).map(({ session }) => session)).toEqual(["unused"]);
  });

  test("sets aside ignored files that were written in the worktree, but no copies or packages", async () => {
    const { scene, shop } = await openShop();
    const agent = await shop.worked("a", {
      "deep/run.log": "result",
      "node_modules/x/index.js": "x",
      "a.txt": "hidden",
    });
    await agent.git("update-index", "--assume-unchanged", "a.txt");
    const { kept } = await agent.cleanup();
    expect(kept.files).toEqual(["deep/run.log", "a.txt"]);
    expect(kept.files.map((file) => scene.read(join(kept.folder, file)))).toEqual(["result", "hidden"]);
  });

  test("sets aside a repository inside the worktree, pipes and all", async () => {
    const { scene, shop } = await openShop();
    const agent = await shop.worked("a", { "inner/work.txt": "work" });
    await agent.git("init", "inner");
    await scene.exec("mkfifo", [join(agent.worktree.path, "inner/pipe")]);
    const { kept } = await agent.call("discard");
    expect(scene.read(join(kept.folder, "inner/work.txt"))).toBe("work");
  });

  test.runIf(process.platform === "linux")("names an ignored file that it cannot keep, and leaves it", async () => {
    const { shop } = await openShop();
    const agent = await shop.start("a");
    const latin1 = Buffer.concat([Buffer.from(agent.worktree.path), Buffer.from("/café.log", "latin1")]);
    writeFileSync(latin1, "result");
    await failsWith(agent.call("discard"), "refused", "is not UTF-8");
    expect(existsSync(latin1)).toBe(true);
  });

  test("that git turns down is `cleanup failed`, and can be run again", async () => {
    const { scene, shop } = await openShop();
    const agent = await shop.start("a");
    const lock = join(scene.cwd, `.git/refs/heads/${agent.worktree.branch}.lock`);
    scene.write(lock, "");
    expect([(await agent.cleanup()).action, await agent.state()]).toEqual(["failed", "cleanup failed"]);
    expect((await scene.attempt("cleanup", "--mode", "clean_safe")).exitCode).toBe(1);
    rmSync(lock);
    expect(await agent.cleanup()).toMatchObject({ action: "removed", state: "no change" });
  });

  test("never takes a record that points at the main checkout", async () => {
    const { scene, shop } = await openShop();
    const agent = await shop.start("a");
    const worktree = { ...agent.worktree, path: scene.cwd, gitDir: join(scene.cwd, ".git"), branch: "main" };
    scene.store.sessions.update(agent.id, { worktree });
    await failsWith(agent.call("discard"), "refused", "no longer the worktree that paneward made");
    expect(scene.read("a.txt")).toBe(LINES);
  });
});

describe("submodules", () => {
  async function withSubmodule() {
    const { scene, shop } = await openShop();
    const library = join(scene.home.root, "library");
    await scene.git("config", "--global", "protocol.file.allow", "always");
    await scene.git("config", "--global", "submodule.recurse", "true");
    await scene.git("clone", "--bare", ".", library);
    await scene.git("submodule", "add", library, "lib");
    await scene.git("commit", "-m", "Add a library");
    const agent = await shop.worked("a", { "new.txt": "new" });
    await agent.git("submodule", "update", "--init");
    return { scene, shop, agent };
  }

  test("that are only checked out are no obstacle", async () => {
    const { scene, agent } = await withSubmodule();
    await agent.call("merge");
    expect([agent.exists, await scene.git("status", "--porcelain")]).toEqual([false, ""]);
  });

  test("with commits of their own are neither merged nor lost", async () => {
    const { scene, agent } = await withSubmodule();
    agent.write("lib/inner.txt", "inner");
    await agent.git("-C", "lib", "add", ".");
    await agent.git("-C", "lib", "commit", "-m", "Inner");
    await failsWith(agent.call("merge"), "refused", "commits in lib");
    const { kept } = await agent.call("discard");
    expect(scene.read(join(kept.folder, "lib/inner.txt"))).toBe("inner");
    const log = await scene.git(
      `--git-dir=${kept.folder}/.git-modules/lib`,
      `--work-tree=${kept.folder}/lib`,
      "log",
      "-1",
      "--format=%s",
    );
    expect(log).toBe("Inner");
  });

  test("are repositories of their own to launch in", async () => {
    const { scene, shop } = await withSubmodule();
    const agent = await shop.worked("inner", { "new.txt": "new" }, {}, { cwd: join(scene.cwd, "lib") });
    expect([agent.session.project, await scene.git("status", "--porcelain")]).toEqual([join(scene.cwd, "lib"), ""]);
    await agent.call("merge");
    expect(scene.read("lib/new.txt")).toBe("new");
  });
});

test("discard keeps everything but the secrets under a ref, and both ways back work", async () => {
  const { scene, shop } = await openShop({ folder: "it's here" });
  const agent = await shop.start("a");
  await agent.commit({ "one.txt": "committed" });
  agent.write("a.txt", "staged");
  await agent.git("add", "a.txt");
  for (const [path, text] of [
    ["a.txt", "edited"],
    ["new.txt", "untracked"],
    [".env", "KEY=2"],
  ])
    agent.write(path, text);

  const { kept, recovery } = await agent.call("discard");
  expect([agent.exists, await agent.state()]).toEqual([false, "dismissed"]);
  expect(await scene.git("show", `${kept.ref}^2:a.txt`)).toBe("staged");
  expect([scene.read(join(kept.folder, ".env")), await scene.git("log", "--all", "--", ".env")]).toEqual(["KEY=2", ""]);
  await failsWith(agent.call("merge"), "refused", "has been removed");

  await scene.exec("sh", ["-c", recovery]);
  expect(await scene.git("show", `${agent.worktree.branch}:new.txt`)).toBe("untracked");
  await scene.git("branch", "-D", agent.worktree.branch);
  await agent.press("Undo");
  expect(["one.txt", "a.txt", "new.txt"].map((path) => agent.read(path))).toEqual(["committed", "edited", "untracked"]);
  expect([agent.worktree.state, await agent.git("log", "--format=%s")]).toEqual([
    "needs decision",
    "Agent's work\nStart",
  ]);
  await agent.call("merge");
  expect(scene.read("new.txt")).toBe("untracked");
});

test("what was kept is listed, and goes only when a person says which", async () => {
  const { scene, shop } = await openShop();
  const [old, recent] = [await shop.start("old"), await shop.start("old-er")];
  for (const agent of [old, recent]) {
    agent.write("new.txt", "new");
    agent.write("run.log", "result");
  }
  const [gone, stays] = [(await old.call("discard")).kept, (await recent.call("discard")).kept];
  scene.store.sessions.update(old.id, { worktree: { ...old.worktree, removedAt: 1 } });
  await shop.call("tick");
  expect((await shop.call("kept")).kept).toHaveLength(2);
  await failsWith(shop.call("kept", { drop: true }), "usage", "Say what to delete");
  await failsWith(old.call("kept", { drop: true }, "orchestrator"), "refused", "Only a person");

  expect((await shop.call("kept", { olderThan: "30d", drop: true })).kept).toMatchObject([
    { session: "old", refs: [gone.ref], folders: [gone.folder] },
  ]);
  expect(await scene.git("for-each-ref", "--format=%(refname)", "refs/paneward")).toBe(stays.ref);
  expect([gone.folder, stays.folder].map(existsSync)).toEqual([false, true]);
  await failsWith(old.call("discard", { undo: true }), "not_found", "Nothing that was discarded");

  rmSync(join(scene.cwd, ".git"), { recursive: true });
  expect((await shop.call("kept")).kept).toEqual([]);
});
