import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { worktreeStep } from "../../../src/operations/worktree/at-launch.ts";
import { describeProblems, readStanding } from "../../../src/worktree/feedback.ts";
import { Git } from "../../../src/worktree/git.ts";
import { FAILED_CHECK, FAILED_JOB, GitHub } from "./github.ts";
import { failsWith, openShop } from "./shop.ts";

async function openHub(input: object = {}) {
  const { scene, shop } = await openShop({ settings: { pullRequestPollSec: 0.001 } });
  const github = await new GitHub().open(scene);
  const agent = await shop.worked("a", { "new.txt": "new\n" }, input);
  return { scene, shop, github, agent, tick: () => shop.call("follow-worktree") };
}

describe("a pull request", () => {
  test("is opened once and synced afterwards, and never overwrites another's commits", async () => {
    const { scene, github, agent } = await openHub();
    const { branch } = agent.worktree;
    const [title, body] = ["--title $(rm -rf x) `y`", '@file "quoted"\n--flag'];
    expect(await agent.call("pr", { title, body, draft: true })).toMatchObject({ outcome: "opened", number: 1 });
    expect(github.pulls).toMatchObject([{ title, body, draft: true, baseRefName: "main", headRefName: branch }]);
    expect(await github.git("ls-tree", "--name-only", branch, "new.txt", ".env")).toBe("new.txt");
    expect([await agent.state(), (await agent.call("pr")).outcome]).toEqual(["pr open", "unchanged"]);

    agent.write("new.txt", "newer\n");
    await agent.git("commit", "--all", "--amend", "--no-edit");
    await agent.finish();
    expect(agent.actions.map(({ label }) => label)).toEqual(["Merge", "Sync PR", "Later", "Discard", "View PR"]);
    await agent.press("Sync PR");
    await agent.call("pr", { title: "Better" });
    expect([await github.git("show", `${branch}:new.txt`), github.pulls.map((pull) => pull.title)]).toEqual([
      "newer",
      ["Better"],
    ]);

    const theirs = await github.git("commit-tree", `${branch}^{tree}`, "-p", branch, "-m", "A reviewer's");
    await github.git("update-ref", `refs/heads/${branch}`, theirs);
    await agent.commit({ "more.txt": "more" });
    await failsWith(agent.call("pr"), "refused", "has commits that the worktree lacks");
    expect([await github.git("rev-parse", branch), scene.read("new.txt")]).toEqual([theirs, undefined]);
  });

  test("from a fork is pushed there and names its owner", async () => {
    const { scene, github, agent } = await openHub();
    const fork = join(scene.home.root, "me/app.git");
    await scene.git("clone", "--bare", github.bare, fork);
    await scene.git("remote", "rename", "origin", "upstream");
    await scene.git("remote", "add", "origin", "git@github.com:me/app.git");
    await agent.call("pr");
    expect(github.pulls).toMatchObject([{ headRefName: `me:${agent.worktree.branch}` }]);
    expect(await scene.git("-C", fork, "show", `${agent.worktree.branch}:new.txt`)).toBe("new");
  });

  test("needs a remote, gh and a login, and nothing is pushed without them", async () => {
    const { scene, github, agent } = await openHub();
    delete scene.env.GH_TOKEN;
    await failsWith(agent.call("pr"), "refused", "not logged in");
    const bin = join(scene.home.root, "only-git");
    mkdirSync(bin);
    symlinkSync((await scene.exec("sh", ["-c", "command -v git"])).stdout, join(bin, "git"));
    scene.env.PATH = bin;
    await failsWith(agent.call("pr"), "refused", "gh, which is not installed");
    await scene.git("remote", "remove", "origin");
    await failsWith(agent.call("pr"), "refused", "needs a remote");
    expect(await github.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
  });

  test("does not publish the user's unpushed commits unasked, and stops at a failing hook", async () => {
    const { shop, github } = await openHub();
    await shop.commit({ "private.txt": "mine" });
    const agent = await shop.worked("b", { "new.txt": "new" });
    await failsWith(agent.call("pr"), "refused", "also publish 1 commit of your main");
    await shop.executable(".git/hooks/pre-push", "echo tests failed >&2; exit 1");
    await failsWith(agent.call("pr", { includeUnpushed: true }), "refused", "tests failed");
    expect(github.pulls).toEqual([]);
  });

  test("does not publish a commit that the user has dropped since the launch", async () => {
    const { scene, shop } = await openHub();
    await shop.commit({ "oops.txt": "never meant" });
    const agent = await shop.worked("b", { "new.txt": "new" });
    await scene.git("reset", "--hard", "HEAD^");
    await failsWith(agent.call("pr"), "refused", "also publish 1 commit of your main");
  });

  test("with a new file that may hold secrets is a person's to open, once", async () => {
    const { github, agent } = await openHub({ worktree: "auto-pr" });
    await agent.commit({ "gone.pem": "key" });
    await agent.git("rm", "gone.pem");
    agent.write(".env.bak", "KEY=1\n");
    await agent.finish();
    expect(agent.reports[0].blocks[0].text).toContain("would publish gone.pem, .env.bak");
    expect(await github.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");

    await agent.press("Open PR");
    agent.write("more.txt", "more");
    await agent.finish();
    expect(await github.git("show", `${agent.worktree.branch}:more.txt`)).toBe("more");
  });
});

describe("follow-through", () => {
  test("tells of failing checks and requested changes once, with what the agent needs to fix them", async () => {
    const { scene, github, agent, tick } = await openHub({ worktree: "auto-pr" });
    await agent.finish();
    expect(github.pulls).toMatchObject([{ title: "Task of a", body: "    +1 -0  new.txt" }]);

    const flaky = { __typename: "CheckRun", name: "lint", startedAt: "2026-01-01T00:00:00Z", conclusion: "FAILURE" };
    github.checks = [
      { ...flaky, startedAt: "2026-01-01T00:05:00Z", conclusion: "SUCCESS" },
      flaky,
      FAILED_CHECK,
      { __typename: "StatusContext", context: "deploy", state: "ERROR", targetUrl: "https://ci.example.invalid/1" },
    ];
    github.jobs = { 7: FAILED_JOB };
    const review = (id: number, login: string, state: string, body = "") => ({ id, user: { login }, state, body });
    github.reviews = [
      review(1, "first", "CHANGES_REQUESTED", "Withdrawn"),
      review(2, "first", "APPROVED"),
      review(3, "second", "CHANGES_REQUESTED", "Needs a test"),
      review(4, "second", "COMMENTED"),
    ];
    github.comments = [1, 1, 3].map((id) => ({
      pull_request_review_id: id,
      path: "new.txt",
      line: id,
      body: `Note ${id}`,
    }));
    await tick();
    await tick();
    expect(agent.reports.slice(1).map(({ blocks }) => blocks.slice(0, -1).map(({ text }) => text))).toEqual([
      ["Pull request #1 of a has failing checks: test, deploy"],
      ["Pull request #1 of a needs changes.", "second: Needs a test"],
    ]);
    expect(agent.actions).toMatchObject([{ operation: "fix" }, { url: github.pulls[0].url }]);

    const [repo, pr] = [new Git(scene.cwd, scene.env), agent.worktree.pr as never];
    expect(await describeProblems(repo, pr, await readStanding(repo, pr))).toEqual([
      `The check "test" failed (${FAILED_CHECK.detailsUrl}) at the step "Run the tests". Its log ends:\n> Run npm test\n> expected 2, got 3\n> error: Process completed with exit code 1.`,
      'The check "deploy" failed (https://ci.example.invalid/1).',
      "second asked for changes.\n> Needs a test\nOn new.txt:3:\n> Note 3",
    ]);
  });

  test("a squashed pull request is merged: the worktree goes, and a resume builds on the remote's base", async () => {
    const { scene, shop, github, agent, tick } = await openHub();
    await agent.call("pr");
    await github.squashMerge(github.pulls[0]);
    await tick();
    expect([agent.reports.at(-1).data.kind, agent.worktree.state, agent.exists]).toEqual([
      "pr merged",
      "merged",
      false,
    ]);
    expect(scene.read("new.txt")).toBeUndefined();

    await worktreeStep.beforeResume?.(agent.session, shop.context());
    agent.write("next.txt", "next");
    expect(await agent.call("pr")).toMatchObject({ number: 2, changes: { files: [{ path: "next.txt" }] } });
    expect(agent.read("new.txt")).toBe("new\n");
  });

  test("cleanup finds out by itself that it was merged", async () => {
    const { github, agent } = await openHub();
    await agent.call("pr");
    expect((await agent.cleanup()).action).toBe("kept");
    await github.squashMerge(github.pulls[0]);
    expect(await agent.cleanup()).toMatchObject({ action: "removed", state: "merged" });
  });

  test("work that came after the merged commits stays", async () => {
    const { github, agent, tick } = await openHub();
    await agent.call("pr");
    await agent.commit({ "more.txt": "more" });
    await github.squashMerge(github.pulls[0]);
    await tick();
    expect([agent.worktree.state, agent.read("more.txt")]).toEqual(["needs decision", "more"]);
  });

  test("a closed one is the person's decision again, and a lost login is told once", async () => {
    const { scene, github, agent, tick } = await openHub();
    await agent.call("pr");
    delete scene.env.GH_TOKEN;
    await tick();
    await tick();
    scene.env.GH_TOKEN = "made-up";
    github.pulls[0].state = "CLOSED";
    await tick();
    expect(agent.reports.map(({ data }) => data.kind)).toEqual(["pr", "unwatched", "decision"]);
    expect([agent.worktree.state, agent.actions[1].label]).toEqual(["needs decision", "Open PR"]);
  });
});
