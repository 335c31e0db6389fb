import { expect, test } from "vitest";
import { held, openScene, run, say, tasks, usageLimit, write } from "../../rig/index.ts";

test("each digest holds what is new, says 'nothing new' once, and follows the session to its end", async () => {
  const scene = await openScene({ harness: "claude-code", git: true });
  const thinking = held(usageLimit(Date.now()));
  scene.model.on(
    "tidy up",
    tasks({ title: "Sweep", status: "completed" }, { title: "Mop", status: "pending" }),
    write("swept.txt", "yes"),
    run("ls missing-folder"),
    thinking,
    say("Swept, not mopped."),
  );
  scene.configure({ limitRetrySec: 1 });
  const job = await scene.launch("tidy up", "--every", "* * * * * *", "--permission-mode", "acceptEdits");
  await scene.model.reached(thinking);
  const failed = await job.event("digest", 0, ({ data }) => data.failedCommands.length > 0);
  const quiet = await job.event("digest", failed.seq, ({ data }) => data.verdict === "quiet");
  expect(quiet.blocks[1].text).toBe("Nothing new.");
  const place = () => scene.store.records("digest-place").get(job.stored.id).time;
  const then = place();
  await scene.until("the next period", () => place() > then);
  expect(job.events("digest", quiet.seq)).toEqual([]);

  thinking.release();
  await job.event("digest", quiet.seq, ({ data }) => data.verdict === "done");
  const all = (field) => job.events("digest").flatMap(({ data }) => data[field] ?? []);
  expect(all("files")).toEqual(["swept.txt"]);
  expect(all("failedCommands")).toMatchObject([{ command: "ls missing-folder" }]);
  expect(all("lastWords")).toEqual(["Swept, not mopped."]);
  expect(all("decisions")).toEqual(["Continued after the usage limit."]);

  const { stdout } = await scene.acc("digest");
  expect(stdout).toMatch(
    /job1: done.*Tasks done +Sweep.*Tasks left +Mop.*swept\.txt.*ls missing-folder.*\$\d.*not mopped/s,
  );
});
