import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ACC } from "../../rig/index.ts";
import { failsWith, LINES, openShop } from "./shop.ts";

const checks = (...defaultRequiredCommands: string[]) => ({ goalVerificationPolicies: { defaultRequiredCommands } });

describe("merging", () => {
  test("commits what was left, moves the checkout, keeps unrelated dirt and removes the worktree", async () => {
    const { scene, shop } = await openShop();
    await scene.git("branch", "--move", "trunk");
    const agent = await shop.start("a");
    await agent.commit({ "one.txt": "1" }, "First");
    agent.write("-odd name\n*.txt", "2");
    await shop.commit({ "user.txt": "u" });
    scene.write("a.txt", "dirty");
    scene.write("staged.txt", "staged");
    await scene.git("add", "staged.txt");
    await scene.git("config", "merge.autoStash", "true");
    await scene.git("config", "branch.trunk.mergeOptions", "--squash");

    expect(await agent.call("merge")).toMatchObject({ base: "trunk", moved: true });
    expect([scene.read("one.txt"), scene.read("-odd name\n*.txt")]).toEqual(["1", "2"]);
    expect(await scene.git("status", "--porcelain")).toBe(" M a.txt\nA  staged.txt");
    expect(await scene.git("log", "--format=%s", "trunk^..trunk^2")).toBe("Task of a\nFirst");
    expect(await scene.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/trunk");
    expect([agent.worktree.state, agent.exists]).toEqual(["merged", false]);
  });

  test("squashes to one commit, with no user.name", async () => {
    const { scene, shop } = await openShop();
    const agent = await shop.start("a");
    await agent.commit({ "one.txt": "1" });
    agent.write("two.txt", "2");
    scene.write(join(scene.home.dir, ".gitconfig"), "[user]\nuseConfigOnly = true\n");
    await agent.call("merge", { squash: true, message: "#12 Add both" });
    expect(await scene.git("log", "--format=%an: %s", "--name-only", "-1")).toBe(
      "paneward: #12 Add both\n\none.txt\ntwo.txt",
    );
    expect(await scene.git("rev-list", "--count", "main")).toBe("2");
  });

  test.each(["elsewhere", "nowhere"])(
    "moves a base that is checked out %s, and leaves this checkout alone",
    async (where) => {
      const { scene, shop } = await openShop();
      const agent = await shop.worked("a", { "new.txt": "new" });
      const other = join(scene.home.root, "other");
      await scene.git("switch", "--create", "side");
      if (where === "elsewhere") await scene.git("worktree", "add", other, "main");
      await agent.call("merge");
      expect(await scene.git("show", "main:new.txt")).toBe("new");
      expect([await scene.git("branch", "--show-current"), scene.read("new.txt")]).toEqual(["side", undefined]);
      expect(scene.read(join(other, "new.txt"))).toBe(where === "elsewhere" ? "new" : undefined);
    },
  );

  test("refuses and names the user's dirty, untracked and ignored files in the way", async () => {
    const { scene, shop } = await openShop();
    const paths = ["a.txt", "new.txt", "run.log", "file/inner", "folder", "same.txt"];
    const agent = await shop.worked("a", Object.fromEntries(paths.map((path) => [path, "agent"])));
    await agent.git("add", "--force", "run.log");
    const mine = ["a.txt", "file", "folder/deep.log", "new.txt", "run.log"];
    for (const path of mine) scene.write(path, "mine");
    scene.write("same.txt", "agent");
    const before = await scene.git("rev-parse", "main");

    await failsWith(agent.call("merge"), "refused", new RegExp(`: ${mine.join(", ")}$`));
    expect(mine.map((path) => scene.read(path))).toEqual(mine.map(() => "mine"));
    expect([await scene.git("rev-parse", "main"), await scene.git("stash", "list")]).toEqual([before, ""]);

    await scene.git("restore", "a.txt");
    for (const path of ["file", "folder", "new.txt", "run.log"]) rmSync(join(scene.cwd, path), { recursive: true });
    await agent.press("Merge");
    expect(await scene.git("status", "--porcelain")).toBe("");
  });

  test("turns a file into a folder, and a folder into a file", async () => {
    const { scene, shop } = await openShop();
    const agent = await shop.start("a");
    await agent.git("rm", "-r", "a.txt", "src");
    await agent.commit({ "a.txt/inner": "inner", src: "file" });
    await agent.call("merge");
    expect([scene.read("a.txt/inner"), scene.read("src")]).toEqual(["inner", "file"]);
  });

  test("names a file that the user has put in place of a folder", async () => {
    const { scene, shop } = await openShop();
    const agent = await shop.worked("a", { "src/b.txt": "agent" });
    rmSync(join(scene.cwd, "src"), { recursive: true });
    scene.write("src", "mine");
    await failsWith(agent.call("merge"), "refused", "would overwrite your own files");
    expect(scene.read("src")).toBe("mine");
  });

  test("in a sparse checkout takes files from outside it, and deletes none", async () => {
    const { scene, shop } = await openShop({ files: { "lib/x.txt": "x" } });
    await scene.git("sparse-checkout", "set", "src");
    const agent = await shop.worked("a", { "docs/new.txt": "new" });
    await agent.call("merge");
    expect(await scene.git("diff", "--name-status", "main^", "main")).toBe("A\tdocs/new.txt");
  });

  test("refuses a base whose checkout has gone missing", async () => {
    const { scene, shop } = await openShop();
    await scene.git("worktree", "add", "../away", "-b", "topic");
    const agent = await shop.worked("a", { "new.txt": "new" }, { base: "topic" });
    await scene.exec("mv", ["../away", "../elsewhere"]);
    await failsWith(agent.call("merge"), "refused", "not where git expects it");
  });

  test("refuses a base that is being rebased", async () => {
    const { scene, shop } = await openShop();
    const agent = await shop.worked("a", { "new.txt": "new" });
    await expect(scene.git("rebase", "--root", "--exec", "false")).rejects.toThrow();
    await failsWith(agent.call("merge"), "refused", "is being rebased");
  });

  test("takes work from a branch that the agent made, without moving that", async () => {
    const { scene, shop } = await openShop();
    const agent = await shop.start("a");
    await agent.git("switch", "--create", "its-own");
    const tip = await agent.commit({ "one.txt": "1" });
    agent.write("two.txt", "2");
    await agent.call("merge");
    expect([scene.read("one.txt"), scene.read("two.txt"), await scene.git("rev-parse", "its-own")]).toEqual([
      "1",
      "2",
      tip,
    ]);
  });

  test("takes the commits of a worktree that was deleted by hand", async () => {
    const { scene, shop } = await openShop();
    const agent = await shop.start("a");
    await agent.commit({ "one.txt": "1" });
    rmSync(agent.worktree.path, { recursive: true });
    scene.write("a.txt", "the user's");
    await agent.call("merge");
    expect([scene.read("one.txt"), await scene.git("status", "--porcelain")]).toEqual(["1", " M a.txt"]);
    expect(await scene.git("worktree", "list")).not.toContain("paneward/");
  });

  test("with nothing to merge says so", async () => {
    const { shop } = await openShop();
    await failsWith((await shop.start("a")).call("merge"), "refused", "no changes");
  });
});

describe("the copied .env", () => {
  test.each([
    ["no longer ignored", (agent) => agent.write(".gitignore", "")],
    ["staged by force", (agent) => agent.git("add", "--force", ".env")],
  ])("is left out when it is %s", async (_, expose) => {
    const { scene, shop } = await openShop();
    const agent = await shop.worked("a", { "new.txt": "new" });
    await expose(agent);
    expect((await agent.call("merge")).changes.leftOut).toEqual([".env"]);
    expect(await scene.git("log", "--all", "--format=%h", "--", ".env")).toBe("");
    expect([scene.read("new.txt"), agent.exists]).toEqual(["new", false]);
  });

  test("stops a merge whose history holds it, though not a squash that drops it", async () => {
    const { scene, shop } = await openShop();
    const agent = await shop.start("a");
    await agent.git("add", "--force", ".env");
    await agent.commit({ "new.txt": "new" });
    await failsWith(agent.call("merge", { squash: true }), "refused", "commits add .env");
    await agent.git("rm", "--cached", ".env");
    await agent.commit();
    await agent.call("diff");
    await failsWith(agent.call("merge"), "refused", "commits add .env");
    await agent.call("merge", { squash: true });
    expect(await scene.git("log", "main", "--format=%h", "--", ".env")).toBe("");
  });
});

describe("hooks and checks", () => {
  test("a failing pre-commit hook stops the merge, and can be handed to the agent", async () => {
    const { scene, shop } = await openShop();
    await shop.executable(".git/hooks/pre-commit", "echo lint failed; exit 1");
    const agent = await shop.worked("a", { "new.txt": "new" });
    await failsWith(agent.call("merge"), "refused", "lint failed");
    expect([agent.read("new.txt"), scene.read("new.txt")]).toEqual(["new", undefined]);
    expect(agent.actions.map(({ operation }) => operation)).toContain("fix");
  });

  test("a hook that protects the base leaves the checkout as it was", async () => {
    const { scene, shop } = await openShop();
    const agent = await shop.worked("a", { "new.txt": "new", "a.txt": "changed" });
    await shop.executable(".git/hooks/reference-transaction", "! grep -q refs/heads/main");
    await failsWith(agent.call("merge"), "refused", "would not move main");
    expect([await scene.git("status", "--porcelain"), agent.read("new.txt")]).toEqual(["", "new"]);
  });

  test("required checks run on the merged result, before the base moves", async () => {
    const { scene, shop } = await openShop({ settings: checks("test -f .env", "! ls mine.txt yours.txt") });
    const agent = await shop.worked("a", { "mine.txt": "1" });
    await shop.commit({ "yours.txt": "2" });
    await failsWith(agent.call("merge"), "refused", /`! ls mine.txt yours.txt` exited with 1 on the merged result/);
    expect(scene.read("mine.txt")).toBeUndefined();
    await scene.git("revert", "--no-edit", "HEAD");
    await agent.call("merge");
    expect([scene.read("mine.txt"), existsSync(join(scene.cwd, ".worktrees"))]).toEqual(["1", false]);
  });

  test("a base that moves during the checks is merged and checked again", async () => {
    const { scene, shop } = await openShop();
    const move = `test -f moved.txt || (cd ${scene.cwd} && touch moved.txt && git add moved.txt && git commit -m Moved)`;
    scene.configure(checks(move));
    await (await shop.worked("a", { "new.txt": "new" })).call("merge");
    expect(await scene.git("ls-files", "moved.txt", "new.txt")).toBe("moved.txt\nnew.txt");
    expect(shop.progress.filter((text) => text.startsWith("Checking:"))).toHaveLength(2);
  });
});

test("a conflict is laid out in the worktree, and merges once its markers are gone", async () => {
  const { scene, shop } = await openShop();
  const agent = await shop.start("a");
  await shop.commit({ HEAD: "A file with the name of a revision." });
  await agent.git("merge", "main");
  agent.write("a.txt", LINES.replace("two", "agent"));
  await shop.commit({ "a.txt": LINES.replace("two", "user"), "other.txt": "o" });
  await failsWith(agent.call("merge"), "refused", "conflicts with main in a.txt");
  expect(agent.read("a.txt")).toMatch(/<<<<<<< .*\nagent\n=======\nuser\n>>>>>>>/);
  expect(await scene.git("status", "--porcelain")).toBe("");

  await agent.git("add", "a.txt");
  await agent.call("diff");
  await failsWith(agent.call("merge"), "refused", "markers are still in a.txt");
  agent.write("a.txt", LINES.replace("two", "both"));
  expect((await agent.call("diff")).changes.files).toEqual([{ path: "a.txt", added: 1, removed: 1 }]);
  await agent.call("merge");
  expect(scene.read("a.txt")).toBe(LINES.replace("two", "both"));
});

describe("across processes", () => {
  test("ten sessions start and merge at once", async () => {
    const { scene, shop } = await openShop();
    const names = Array.from({ length: 10 }, (_, index) => `job${index}`);
    await Promise.all(names.map((name) => shop.worked(name, { [`${name}.txt`]: name })));
    await Promise.all(
      names.map((name, index) => scene.acc("merge", "-s", name, "--method", index % 2 ? "squash" : "merge")),
    );
    expect(names.map((name) => scene.read(`${name}.txt`))).toEqual(names);
    expect(await scene.git("status", "--porcelain", "--ignored")).toBe("!! .env");
  });

  const pause = (root: string) => `touch ${root}/reached; while [ ! -e ${root}/go ]; do sleep 0.02; done`;
  test.each([
    ["while the leftovers are committed", "pre-commit", "true"],
    ["during the checks", "check", "true"],
    ["between the files and the branch", "reference-transaction", '[ $1 = prepared ] && grep -q " refs/heads/main"'],
    ["just after the branch has moved", "post-merge", "true"],
  ])("kill -9 %s loses nothing, and merging again finishes the job", async (_, where, when) => {
    const { scene, shop } = await openShop();
    const { root } = scene.home;
    const agent = await shop.worked("a", { "new.txt": "new" });
    await shop.commit({ "user.txt": "u" });
    scene.write("a.txt", "dirty");
    if (where === "check") scene.configure(checks(pause(root)));
    else await shop.executable(`.git/hooks/${where}`, `if ${when}; then ${pause(root)}; fi`);

    const merge = scene.exec(process.execPath, [ACC, "merge", "-s", "a", "--squash"], {
      detached: true,
      reject: false,
    });
    await expect.poll(() => existsSync(join(root, "reached"))).toBe(true);
    process.kill(-(merge.pid as number), "SIGKILL");
    await merge;
    scene.write(join(root, "go"), "");
    const locks = [join(agent.worktree.gitDir, "index.lock"), join(scene.cwd, ".git/HEAD.lock")];
    await expect.poll(() => locks.some(existsSync)).toBe(false);
    if (where === "pre-commit") await expect.poll(() => agent.git("rev-list", "--count", "HEAD")).toBe("2");

    await agent.call("merge", { squash: true });
    expect([scene.read("new.txt"), await scene.git("status", "--porcelain")]).toEqual(["new", " M a.txt"]);
    expect(await scene.git("log", "--format=%s")).toBe("Task of a\nUser's work\nStart");
    expect(existsSync(join(scene.cwd, ".worktrees"))).toBe(false);
  });

  test("files that a killed git left half moved are no obstacle", async () => {
    const { scene, shop } = await openShop();
    const agent = await shop.worked("a", { "a.txt": "changed", "new.txt": "new", "z.txt": "z" });
    rmSync(join(agent.worktree.path, "src/b.txt"));
    rmSync(join(scene.cwd, "src/b.txt"));
    scene.write("a.txt", "changed");
    scene.write("new.txt", "new");
    scene.write(".git/index.lock", "");
    await failsWith(agent.call("merge"), "refused", "index.lock");
    rmSync(join(scene.cwd, ".git/index.lock"));
    await agent.call("merge");
    expect([readFileSync(join(scene.cwd, "z.txt"), "utf8"), await scene.git("status", "--porcelain")]).toEqual([
      "z",
      "",
    ]);
  });
});

describe.each(["files", "reftable"])("with refs in the %s format", (format) => {
  test.for(["cherry-pick", "revert"])("a %s that has stopped halfway is not merged", async (command, { skip }) => {
    const { scene, shop } = await openShop({ git: false });
    await scene.exec("git", ["init"], { env: { ...scene.env, GIT_DEFAULT_REF_FORMAT: format } });
    skip(format === "reftable" && !existsSync(join(scene.cwd, ".git/reftable")), "It came with git 2.45.");
    await shop.commit({ "a.txt": "start" });
    const agent = await shop.start("a");
    const commits = [await agent.commit({ "a.txt": "one" }), await agent.commit({ "new.txt": "new" })];
    await agent.commit({ "a.txt": "two" });
    const refused = () => failsWith(agent.call("merge"), "refused", `A ${command} has stopped halfway`);

    await expect(agent.git(command, commits[0])).rejects.toThrow("CONFLICT");
    agent.write("a.txt", "resolved");
    await refused();
    await agent.git("reset", "--hard");
    await expect(agent.git(command, ...commits)).rejects.toThrow("CONFLICT");
    await agent.commit({ "a.txt": "resolved" });
    await agent.call("diff");
    await refused();
  });
});

describe("a fast-forward that git gives up halfway", () => {
  const FILES = { "a.txt": "changed", "new.txt": "new", "src/b.txt": "é".repeat(50_000) };

  async function leavesNoTrace({ scene, shop }, breakIt: () => Promise<unknown>, mend: () => unknown) {
    const agent = await shop.start("a");
    await agent.commit(FILES);
    scene.write("mine.txt", "mine");
    await breakIt();
    await failsWith(agent.call("merge"), "refused", "would not move main");
    expect(await scene.git("status", "--porcelain")).toBe("?? mine.txt");
    await mend();
    await agent.call("merge");
    expect(Object.keys(FILES).map((path) => scene.read(path))).toEqual(Object.values(FILES));
  }

  test("at a filter that fails is taken back", async () => {
    const { scene, shop } = await openShop();
    const filter = "[filter.picky]\nrequired = true\nclean = cat\nsmudge = grep -x b\n";
    const config = join(scene.cwd, ".git/config");
    const breakIt = async () => {
      scene.write(config, scene.read(config) + filter);
      scene.write(".git/info/attributes", "src/b.txt filter=picky\n");
    };
    await leavesNoTrace({ scene, shop }, breakIt, () => scene.write(".git/info/attributes", ""));
  });

  test("in the middle of a file is taken back", async () => {
    const { scene, shop } = await openShop();
    const { PATH } = scene.env;
    const breakIt = async () => {
      const limit = `case "$*" in *--ff-only*) trap "" XFSZ; ulimit -f 9;; esac`;
      await shop.executable("../bin/git", `${limit}\nPATH=${PATH} exec git "$@"`);
      scene.env.PATH = `${join(scene.home.root, "bin")}:${PATH}`;
    };
    await leavesNoTrace({ scene, shop }, breakIt, () => Object.assign(scene.env, { PATH }));
  });
});
