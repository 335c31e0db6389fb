import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { SESSION_VARIABLE } from "../../../src/core/session.ts";
import { awaitsDecision } from "../../../src/core/worktree.ts";
import { watcherLock } from "../../../src/watcher/locks.ts";
import { failsWith, openShop } from "./shop.ts";

const NEW = { "new.txt": "new\n" };
const ORCHESTRATED = { origin: { role: "orchestrator", depth: 0 } } as const;
const labels = (actions) => actions.map(({ label }) => label);

describe("when the agent has finished", () => {
  test("the person gets commits, a diffstat and buttons, once for the same changes", async () => {
    const { scene, shop } = await openShop();
    await scene.git("remote", "add", "origin", scene.cwd);
    const agent = await shop.start("a");
    await agent.finish();
    expect([agent.worktree.state, agent.reports]).toEqual(["no change", []]);

    const tip = await agent.commit({ "one.txt": "1\n" }, "First");
    agent.write("two.txt", "2\n2\n");
    await agent.finish();
    await agent.finish();
    expect(agent.reports).toHaveLength(1);
    expect(agent.reports[0].delegate).toBeUndefined();
    expect(agent.reports[0].blocks.slice(0, 2).map(({ text }) => text)).toEqual([
      "a has changes for main: 2 files, +3 -0",
      `${tip.slice(0, 8)} First\n\n+1 -0  one.txt\n+2 -0  two.txt (uncommitted)`,
    ]);
    expect(labels(agent.actions)).toEqual(["Merge", "Open PR", "Later", "Discard"]);
    expect(await agent.git("status", "--porcelain")).toBe("?? two.txt");
    expect(awaitsDecision(agent.worktree)).toBe(true);
    await agent.press("Later");
    expect([agent.worktree.state, awaitsDecision(agent.worktree)]).toEqual(["needs decision", false]);
  });

  test("a decision on changes that have moved is asked again", async () => {
    const { scene, shop } = await openShop();
    const agent = await shop.worked("a", NEW);
    await agent.finish();
    const stale = agent.actions;
    agent.write("new.txt", "sneaked in\n");
    await failsWith(agent.call("merge"), "refused", "have moved since they were shown");
    for (const { operation, input } of stale.filter(({ label }) => label !== "Later")) {
      await failsWith(shop.call(operation, input), "refused", "have moved since they were shown");
    }
    expect(scene.read("new.txt")).toBeUndefined();
    await agent.press("Merge");
    expect(scene.read("new.txt")).toBe("sneaked in\n");
  });

  test("a merge that comes before the errand does what it would after it", async () => {
    const { scene, shop } = await openShop();
    const agent = await shop.worked("a", NEW);
    await agent.finish();
    agent.write("new.txt", "second turn\n");
    scene.store.journal.append(agent.id, { type: "finished", outcome: "completed", result: "Done." });
    await agent.call("merge");
    expect(agent.reports.map(({ data }) => data.kind)).toEqual(["decision", "decision", "merged"]);
  });

  test("manual asks nothing, and nothing merges under an agent at work", async () => {
    const { scene, shop } = await openShop();
    const agent = await shop.worked("a", NEW, { worktree: "manual" });
    await agent.finish();
    expect([agent.worktree.state, agent.reports]).toEqual(["active", []]);
    await shop.start("fork", { worktree: "off" }, { state: "working", cwd: agent.worktree.path });
    await failsWith(agent.call("merge"), "refused", "fork is still working");
    expect(scene.read("new.txt")).toBeUndefined();
  });

  test("auto-merge merges a success, and asks about a failure or an obstacle", async () => {
    const { scene, shop } = await openShop();
    const start = (name: string) => shop.worked(name, { [`${name}.txt`]: name }, { worktree: "auto-merge" });
    const [good, failed, blocked] = [await start("good"), await start("failed"), await start("blocked")];
    scene.write("blocked.txt", "mine");
    await good.finish();
    await failed.finish("failed");
    await blocked.finish();
    expect(["good.txt", "failed.txt", "blocked.txt"].map((path) => scene.read(path))).toEqual([
      "good",
      undefined,
      "mine",
    ]);
    expect(good.reports).toMatchObject([{ data: { kind: "merged" }, wantsSummary: true }]);
    expect(failed.reports[0].blocks[0].text).toContain("did not finish its task");
    expect(blocked.reports[0].blocks[0].text).toMatch(/auto-merge did not go through.*blocked.txt/);
    expect(labels(blocked.actions)).toContain("Merge");
  });

  test("a commit that the user has dropped from the base is not brought back unasked", async () => {
    const { scene, shop } = await openShop();
    await shop.commit({ "oops.txt": "never meant" });
    const agent = await shop.worked("a", NEW, { worktree: "auto-merge" });
    await scene.git("reset", "--hard", "HEAD^");
    await agent.finish();
    expect(scene.read("oops.txt")).toBeUndefined();
    expect(agent.reports[0].blocks[2].text).toContain("which main no longer has");

    await agent.commit();
    await agent.git("rebase", "--onto", "main", "HEAD^");
    await agent.finish();
    expect([scene.read("oops.txt"), scene.read("new.txt")]).toEqual([undefined, "new\n"]);
  });

  test.each([
    ["text", "\n", "merged"],
    ["binary", "\0", "decision"],
  ])("auto-merge after a conflict in a %s file", async (_, end, outcome) => {
    const { shop } = await openShop();
    const agent = await shop.worked("a", { "a.txt": `agent${end}` }, { worktree: "auto-merge" });
    await shop.commit({ "a.txt": `user${end}` });
    await agent.finish();
    agent.write("a.txt", `both${end}`);
    await agent.finish();
    expect(agent.reports.map(({ data }) => data.kind)).toEqual(["conflict", outcome]);
  });

  test("a merged worktree with a shell in it goes at the first tick after that has left", async () => {
    const { scene, shop } = await openShop();
    const agent = await shop.worked("a", NEW);
    const shell = scene.exec("sleep", ["60"], { cwd: agent.worktree.path, reject: false });
    await agent.call("merge");
    expect([agent.worktree.state, agent.exists]).toEqual(["merged", true]);
    shell.kill();
    await shell;
    await shop.call("follow-worktree");
    expect(agent.exists).toBe(false);
  });

  test("the tick notices a merge by hand, and clears a worktree that stayed unused", async () => {
    const { scene, shop } = await openShop();
    const [agent, recent, old] = [await shop.start("a"), await shop.start("recent"), await shop.start("old")];
    await agent.commit(NEW);
    for (const each of [agent, recent, old]) await each.finish();
    scene.store.sessions.update(old.id, { updatedAt: 1 });
    await scene.git("merge", agent.worktree.branch);
    await shop.call("follow-worktree");
    expect([agent.worktree.state, agent.exists, recent.exists, old.exists]).toEqual(["merged", true, true, false]);
  });
});

describe("an orchestrator", () => {
  test("is woken with the diff, less its secrets, and merges with a summary where the policy allows", async () => {
    const { scene, shop } = await openShop();
    await shop.call("policy", { policy: "pr-allowed" });
    const agent = await shop.worked("a", { ...NEW, "deploy.pem": "hunter2\n" }, {}, ORCHESTRATED);
    await agent.finish();
    const [{ delegate, data }] = agent.reports;
    expect(delegate).toContain("+new");
    expect(delegate).toContain(`agent_merge (session "${agent.id}", changes "${data.changes}")`);
    expect(delegate).not.toContain("hunter2");

    await agent.call("merge", { changes: data.changes, summary: "Adds a file" }, "orchestrator");
    expect(await scene.git("log", "-1", "--format=%s")).toBe("Adds a file");
    expect(agent.reports[1]).toMatchObject({ wantsSummary: false, blocks: [{}, { text: "Adds a file" }] });
  });

  test.each([
    ["no policy allows it", undefined, "delegate", false],
    ["the policy is manual", "manual", "delegate", false],
    ["the strategy is ask", "never-pr", "ask", false],
    ["it has escalated", "never-pr", "delegate", true],
  ])("may not merge when %s: the person is asked", async (_, policy, worktree, escalate) => {
    const { scene, shop } = await openShop();
    await shop.call("policy", { policy });
    const agent = await shop.worked("a", NEW, { worktree }, ORCHESTRATED);
    await agent.finish();
    if (escalate) {
      const { escalateWorktree } = await import("../../../src/operations/worktree/offer.ts");
      await escalateWorktree(shop.context({ role: "orchestrator" }), agent.session, "It looks risky.");
    }
    await failsWith(agent.call("merge", {}, "orchestrator"), "refused", "Only the user may decide");
    expect([scene.read("new.txt"), agent.reports.at(-1).delegate]).toEqual([undefined, undefined]);
    await agent.press("Merge");
    expect(scene.read("new.txt")).toBe("new\n");
  });

  test("gets auto-merge only where a policy or the settings say so", async () => {
    const { scene, shop } = await openShop();
    const launch = () => shop.worked("a", NEW, { worktree: "auto-merge" }, ORCHESTRATED);
    const agent = await launch();
    await agent.finish();
    expect([scene.read("new.txt"), labels(agent.actions)[0]]).toEqual([undefined, "Merge"]);
    expect(agent.notes.join()).toContain("the user will be asked");

    scene.configure({ defaultWorktreeStrategy: "auto-merge" });
    expect((await launch()).worktree.strategy).toBe("auto-merge");
    scene.configure({});
    await shop.call("policy", { policy: "pr-allowed" });
    expect((await launch()).worktree.strategy).toBe("auto-merge");
  });

  test("cannot land a fork of work that has been put to the person", async () => {
    const { scene, shop } = await openShop();
    await shop.call("policy", { policy: "pr-allowed" });
    const original = await shop.worked("a", NEW);
    await original.finish();
    const input = { worktree: "auto-merge", from: { fork: true } };
    const fork = await shop.start("fork", input, { ...ORCHESTRATED, cwd: original.worktree.path });
    await fork.finish();
    await failsWith(fork.call("merge", {}, "orchestrator"), "refused", "Only the user may decide");
    expect(scene.read("new.txt")).toBeUndefined();
  });

  test("cannot discard work, aim at another branch, or decide on its own session", async () => {
    const { scene, shop } = await openShop();
    await shop.call("policy", { policy: "never-pr" });
    await scene.git("branch", "release");
    const agent = await shop.worked("a", NEW, {}, ORCHESTRATED);
    await failsWith(agent.call("merge", { base: "release" }, "orchestrator"), "refused", "Only a person");
    await failsWith(agent.call("discard", {}, "orchestrator"), "refused", "Only the user may decide");
    scene.env[SESSION_VARIABLE] = agent.id;
    await failsWith(agent.call("merge"), "refused", "cannot drive its own session");
    expect([agent.read("new.txt"), scene.read("new.txt")]).toEqual(["new\n", undefined]);
  });
});

describe("a policy", () => {
  test("binds people, buttons, launches and strategies", async () => {
    const { scene, shop } = await openShop();
    await scene.git("remote", "add", "origin", scene.cwd);
    const agent = await shop.worked("a", NEW, { worktree: "auto-merge" });
    await shop.call("policy", { policy: "pr-required", cwd: agent.worktree.path });
    await failsWith(shop.start("b", { worktree: "auto-merge" }), "refused", "pull request only");
    await agent.finish();
    expect(labels(agent.actions)).toEqual(["Open PR", "Later", "Discard"]);
    await failsWith(agent.call("merge"), "refused", "pull request only");
    await shop.call("policy", { policy: "never-pr" });
    await failsWith(agent.call("pr"), "refused", "merge only");
    expect(scene.read("new.txt")).toBeUndefined();
  });

  test("can be tightened by a model but not loosened, and is reset for a deleted folder", async () => {
    const { scene, shop } = await openShop();
    const set = (policy: string) => shop.call("policy", { policy, cwd: scene.cwd }, "orchestrator");
    await failsWith(set("pr-allowed"), "refused", "Only a person may loosen");
    await set("pr-required");
    for (const looser of ["reset", "manual", "never-pr"]) await failsWith(set(looser), "refused", "loosen");
    rmSync(scene.cwd, { recursive: true });
    expect((await shop.call("policy")).policies).toEqual([
      { repository: scene.cwd, policy: "pr-required", exists: false },
    ]);
    await set("reset");
    expect((await shop.call("policy", { all: true })).policies).toEqual([]);
  });
});

test("diff shows a part, and cuts a patch that is too long for its reader", async () => {
  const { shop } = await openShop();
  const agent = await shop.worked("a", { "big.txt": "a line of text\n".repeat(50_000), "src/b.txt": "c\n" });
  expect((await agent.call("diff", { path: ["src"] })).patch).toMatch(/^diff --git a\/src\/b.txt.*-b\n\+c$/s);
  const { patch, truncated } = await agent.call("diff", {}, "orchestrator");
  expect([truncated, patch.length <= 60_000, patch.endsWith("+a line of text")]).toEqual([true, true, true]);
});

test("a finish that a compaction follows at once is put to the person when that is over", async () => {
  const { scene, shop } = await openShop();
  const agent = await shop.worked("a", { "new.txt": "new" });
  const watcher = scene.store.locks.take(watcherLock(agent.id), 0);
  scene.store.sessions.update(agent.id, { state: "working" });
  await agent.finish();
  expect(agent.reports).toEqual([]);
  scene.store.sessions.update(agent.id, { state: "idle" });
  await agent.call("follow-worktree", {}, "paneward");
  expect(agent.actions.map(({ label }) => label)).toContain("Merge");
  watcher?.();
});
