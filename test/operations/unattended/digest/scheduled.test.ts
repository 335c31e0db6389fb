import { expect, test } from "vitest";
import { scheduleOverview, sendDueOverviews } from "../../../../src/operations/unattended/digest/scheduled.ts";
import { ends, night } from "../../../watcher/duties/unattended/night.ts";

const finished = { type: "finished", outcome: "completed", result: "Fixed." };

test("on a schedule it goes to the chat that asked, and 'nothing new' is not repeated", async () => {
  const job = night();
  const route = { channel: "telegram", to: "42" };
  const chat = { ...job.context, caller: { ...job.context.caller, route } };
  const sentAfter = async (seconds) => {
    job.pass(seconds);
    await sendDueOverviews(job.context);
    return job.store.deliveries("notice").pending();
  };
  scheduleOverview(chat, "1h");
  job.happen({ state: "idle" }, ...ends("Fixed."), finished);
  expect(await sentAfter(3599)).toEqual([]);
  expect(await sentAfter(1)).toMatchObject([{ payload: { route } }]);
  expect(JSON.stringify((await sentAfter(3600))[1])).toContain("Nothing has happened");
  expect(await sentAfter(3600)).toHaveLength(2);

  scheduleOverview(chat, null);
  job.happen({}, ...ends("More."));
  expect(await sentAfter(3600)).toHaveLength(2);
});

test("with no chat, the tick is given it to print", async () => {
  const job = night();
  scheduleOverview(job.context, "1m");
  job.happen({}, { type: "assistant", text: "Halfway." });
  job.pass(60);
  expect(await sendDueOverviews(job.context)).toMatchObject({ sessions: [{ lastWords: "Halfway." }] });
  expect(job.store.deliveries("notice").pending()).toEqual([]);
});
