import { describe, expect, test } from "vitest";
import { ask, held, plan, say, sharedScene, usageLimit, write } from "../../rig/index.ts";

describe.each(["claude-code", "codex", "opencode"])("%s", (harness) => {
  const scene = sharedScene({ harness, git: true, settings: { defaultWorktreeStrategy: "off", limitRetrySec: 1 } });

  test("force mode answers, approves, waits out a usage limit, and continues up to its cap", async () => {
    scene.model.on(
      "build the store",
      ask({ header: "Store", text: "Which store?", options: ["Postgres", "SQLite (Recommended)"] }),
      plan("# Use SQLite"),
      // Codex tells the time to the minute only, so the wait is left to limitRetrySec.
      usageLimit(Date.now() - 120_000),
      say("One part is built."),
      say("I will say DONE later."),
      say("Three parts are built."),
    );
    const job = await scene.launch("build the store", "--force", "--max-continues", "2", "--permission-mode", "plan");

    expect(await job.event("finished")).toMatchObject({
      outcome: "failed",
      result: "Three parts are built.",
      reason: "Stopped after 2 continues. The agent has not said that it has finished.",
    });
    expect(job.events("paused")).toHaveLength(1);
    expect((await job.json("digest")).sessions[0].decisions).toEqual([
      "Which store? → Store: SQLite (Recommended)",
      "Plan: Use SQLite → approved",
      "Continued after the usage limit.",
      expect.stringMatching(/^Continue 1 of 2/),
      expect.stringMatching(/^Continue 2 of 2/),
    ]);
    await job.acc("stop");
    expect(job.events("finished")).toHaveLength(1);
  });

  test("a goal believes its check, not the agent, and outlives its watcher", async () => {
    const fix = held(write("answer.txt", "42\n"));
    scene.model.on("find the answer", write("answer.txt", "41\n"), say("It works.\nDONE"), fix, say("Corrected."));
    const check = 'grep -q 42 answer.txt || { echo "got $(cat answer.txt)"; exit 1; }';
    await scene.acc("goal", "start", "--name", "answer", "--force", "--verify", check, "find the answer");
    const job = scene.session("answer");

    expect((await scene.model.reached(fix)).userTexts.join("\n")).toContain("got 41");
    process.kill(job.stored.watcherPid, "SIGKILL");
    fix.release();
    await scene.until("the watcher's death", () => !scene.store.locks.isHeld(`watcher-${job.stored.id}`));
    expect((await scene.json("tick")).revived).toEqual(["answer"]);

    expect(await job.event("finished")).toMatchObject({ outcome: "completed", result: "Corrected." });
    expect(await scene.json("goal", "status", "answer")).toMatchObject({ state: "succeeded", iteration: 2 });
    expect(job.events("user")).toHaveLength(2);
  });
});
