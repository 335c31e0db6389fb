import { expect, test } from "vitest";
import { prune } from "../../../../src/operations/unattended/tick/prune.ts";
import { ends, night, START } from "../../../watcher/duties/unattended/night.ts";

const DAY = 86_400;
const finished = { type: "finished", outcome: "completed", result: "Fixed." };

const types = (job) => job.store.journal.read({ sessionId: "job" }).map(({ type }) => type);

test("output goes after the retention, and the outcome stays", () => {
  const job = night();
  job.add("asleep", { state: "suspended" });
  job.happen({ state: "ended" }, ...ends("Fixed."), finished, { type: "ended", reason: "Stopped." });
  job.pass(30 * DAY);
  expect(prune(job.context)).toEqual([]);
  job.pass(1);
  expect(prune(job.context)).toEqual(["job"]);
  expect(types(job)).toEqual(["finished", "ended"]);
});

test("a session keeps everything for as long as it has a worktree", () => {
  const job = night();
  job.happen({ state: "ended", worktree: { state: "needs decision" } }, ...ends("Fixed."));
  job.pass(100 * DAY);
  expect(prune(job.context)).toEqual([]);
  job.store.sessions.update("job", { worktree: { state: "merged", removedAt: Date.now() }, updatedAt: START });
  job.pass(31 * DAY);
  expect(prune(job.context)).toEqual(["job"]);
});
