import { expect, test } from "vitest";
import { held, say, sharedScene, write } from "../../rig/index.ts";

const scene = sharedScene({ harness: "claude-code", git: true, settings: { defaultWorktreeStrategy: "off" } });

async function start(name, ...args) {
  await scene.acc("goal", "start", "--name", name, "--permission-mode", "acceptEdits", ...args);
  return scene.session(name);
}

/** `acc` as an agent in some pane runs it. */
function asModel(sessionId, ...args) {
  scene.env.PANEWARD_SESSION = sessionId;
  const attempt = scene.attempt(...args);
  delete scene.env.PANEWARD_SESSION;
  return attempt;
}

test.each([
  [["--mode", "verifier", "x"], "needs a check"],
  [["--verify", " ", "x"], "could never fail"],
  [["--promise", "A\nB", "x"], "one line"],
  [["--time-limit", "soon", "x"], "not a duration"],
  [["--time-limit", "8", "x"], "needs a unit"],
  [["--every", "61 * * * *", "x"], "not a cron expression"],
  [["--instant", "--summary", "x"], "one or the other"],
])("goal start %j is refused, and leaves nothing", async (args, message) => {
  const { exitCode, all } = await scene.attempt("goal", "start", ...args);
  expect([exitCode, all]).toEqual([2, expect.stringContaining(message)]);
  expect((await scene.json("list")).sessions).toEqual([]);
  expect(await scene.git("branch", "--format=%(refname:short)")).toBe("main");
});

test("a goal that changes nothing stops, whatever its check writes, and an edit takes it up again", async () => {
  const job = await start("stuck", "--verify", "echo $$ >> report.txt; test -f fixed", "go nowhere");
  expect((await job.event("finished")).reason).toMatch(/^Stopped because 3 iterations in a row changed nothing/);
  expect(await job.json("goal status")).toMatchObject({ state: "failed", ending: "no_progress", iteration: 3 });

  const bare = await scene.attempt("goal", "edit", job.name, "--max-iterations", "20");
  expect([bare.exitCode, (await job.json("goal status")).goal]).toEqual([2, "go nowhere"]);

  const mark = job.mark();
  scene.model.on("make the file", write("fixed", ""), say("Made."));
  await job.acc("goal edit", "make the file");
  expect(await job.event("finished", mark)).toMatchObject({ outcome: "completed" });
  expect(await job.json("goal status")).toMatchObject({ state: "succeeded", iteration: 1, goal: "make the file" });
  await job.acc("stop");
});

test("a model's check runs only once a person has confirmed it, and stopping ends it", async () => {
  const check = "echo $$ > check.pid; exec sleep 600";
  const started = await asModel(
    "elsewhere",
    "goal",
    "start",
    "--json",
    "--name",
    "asked",
    "--permission-mode",
    "acceptEdits",
    "--verify",
    check,
    "wait for it",
  );
  expect(JSON.parse(started.stdout).goal.state).toBe("awaiting_confirmation");
  const job = scene.session("asked");
  await job.event("turn_end");
  await job.state("idle");

  const [allow] = job.events("goal")[0].blocks.at(-1).actions;
  expect((await asModel("elsewhere", ...allow.typed.split(" "))).exitCode).toBe(4);
  expect((await job.attempt("goal confirm", "--checks", "000000000000")).exitCode).toBe(4);
  expect((await asModel(job.stored.id, "goal", "edit", "-s", "asked", "--max-iterations", "99")).exitCode).toBe(4);
  expect(scene.read("check.pid")).toBeUndefined();

  await scene.acc(...allow.typed.split(" "));
  const pid = Number(await scene.until("the check", () => scene.read("check.pid")));
  expect(await job.json("goal stop")).toMatchObject({ state: "stopped" });
  await expect
    .poll(async () => (await scene.exec("ps", ["-o", "stat=", "-p", pid], { reject: false })).stdout)
    .toMatch(/^(Z.*)?$/);
  expect(job.events("finished")).toMatchObject([{ outcome: "interrupted" }]);
  await job.acc("stop");
});

test("Ralph needs its promise and the repository's checks, which nothing drops; then the work is merged", async () => {
  await scene.git("clean", "--force");
  const policies = { repositories: [{ repository: scene.cwd, requiredCommands: ["test -f shipped"] }] };
  scene.configure({ goalVerificationPolicies: policies });
  const first = held(write("draft", "1"));
  scene.model.on(
    "ship it",
    first,
    say("I will say SHIPPED when it is."),
    write("draft", "2"),
    say("<promise>SHIPPED</promise>"),
    write("shipped", "yes"),
    say("<promise>SHIPPED</promise>"),
  );
  const job = await start("ralph", "--worktree", "auto-merge", "--promise", "SHIPPED", "ship it");
  expect((await job.attempt("goal edit", "--drop", "test -f shipped")).exitCode).toBe(4);
  scene.configure({});
  first.release();

  expect(await job.event("finished")).toMatchObject({ outcome: "completed" });
  expect(job.events("goal").map(({ data }) => data.decision)).toEqual([
    "Iteration 2 of 10. The agent has not said SHIPPED.",
    "Iteration 3 of 10. The check `test -f shipped` exited with 1.",
  ]);
  expect(await scene.until("the merge", () => scene.read("shipped"))).toBe("yes");
});
