import * as z from "zod/mini";
import { line } from "../../../core/document.ts";
import { reportError } from "../../../core/errors.ts";
import { CATALOG } from "../../catalog/index.ts";
import { withCaller } from "../../context.ts";
import { invoke } from "../../invoke.ts";
import { type Context, defineOperation } from "../../operation.ts";
import { carryOn, cutOffRuns } from "../carry-on.ts";
import { overviewBlocks } from "../digest/blocks.ts";
import { sessionDigest } from "../digest/gather.ts";
import { sendDueOverviews } from "../digest/scheduled.ts";
import { prune } from "./prune.ts";
import { remind } from "./remind.ts";
import { reviveAll } from "./revive-all.ts";

const names = z.array(z.string());

const output = z.object({
  /** Another tick was running, so this one did nothing. */
  skipped: z.boolean(),
  revived: names,
  resumed: names,
  reminded: names,
  pruned: names,
  problems: z.array(z.string()),
  /** A scheduled digest that had no chat to go to. */
  digest: z.nullable(z.object({ since: z.number(), sessions: z.array(sessionDigest) })),
});
type Done = z.output<typeof output>;

export default defineOperation({
  input: z.strictObject({}),
  output,
  examples: ["tick"],

  async run(_, context) {
    const release = context.store.locks.take("tick");
    const done: Done = {
      skipped: !release,
      revived: [],
      resumed: [],
      reminded: [],
      pruned: [],
      problems: [],
      digest: null,
    };
    if (!release) return done;
    try {
      await tick(withCaller(context, { role: "paneward", callId: undefined }), done);
    } finally {
      release();
    }
    return done;
  },

  // Cron mails whatever is printed, so a tick with nothing to do prints nothing.
  present({ revived, resumed, reminded, pruned, problems, digest }) {
    const lists = {
      "Started the watcher of": revived,
      Resumed: resumed,
      "Sent a reminder for": reminded,
      "Pruned the output of": pruned,
    };
    return [
      ...Object.entries(lists).flatMap(([what, list]) =>
        list.length > 0 ? [line(`${what} ${list.join(", ")}.`)] : [],
      ),
      ...problems.map((problem) => line(problem, "bad")),
      ...(digest ? overviewBlocks(digest.sessions, digest.since) : []),
    ];
  },
});

async function tick(context: Context, done: Done): Promise<void> {
  const step = async (what: string, work: () => unknown): Promise<void> => {
    try {
      await work();
    } catch (error) {
      done.problems.push(`${what}: ${reportError(error).message}`);
    }
  };
  Object.assign(done, await reviveAll(context));
  for (const { id, name } of cutOffRuns(context)) {
    await step(name, async () => (await carryOn(context, id)) && done.resumed.push(name));
  }
  for (const { name, onTick } of CATALOG) if (onTick) await step(name, () => invoke(name, {}, context));
  await step("reminders", () => Object.assign(done, { reminded: remind(context) }));
  await step("digests", async () => Object.assign(done, { digest: await sendDueOverviews(context) }));
  await step("pruning", () => Object.assign(done, { pruned: prune(context) }));
}
