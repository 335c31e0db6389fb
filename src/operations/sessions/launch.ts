import * as z from "zod/mini";
import { PanewardError } from "../../core/errors.ts";
import { described, optional } from "../../core/schema.ts";
import { defineOperation } from "../operation.ts";
import { launchedSchema, presentLaunched } from "./launched.ts";
import { launchFields, launchSession } from "./launching.ts";

export default defineOperation({
  input: z.strictObject({
    task: described("What the agent should do.", z.string()),
    ...launchFields,
    resume: optional("Give the task to this earlier session or conversation.", z.string()),
    fork: optional("With --resume: go on in a copy, and leave the original as it is.", z.boolean()),
    rewind: optional("With --resume: first drop this many of the latest turns.", z.int().check(z.positive())),
  }),
  output: launchedSchema,
  positional: "task",
  examples: [
    'launch "Fix the failing auth test"',
    'launch --name docs --harness codex --worktree ask "Rewrite the README"',
    'launch --force --budget 5 --summary "Migrate the API to v2"',
  ],
  async run({ resume, fork, rewind, ...input }, context) {
    if (resume === undefined) {
      if (fork || rewind) throw new PanewardError("usage", "--fork and --rewind need --resume, to say of what.");
      return launchSession(input, context);
    }
    const { findPast, reopen } = await import("../lifecycle/reopening.ts");
    return reopen(context, await findPast(context, resume, input.harness), { ...input, fork, rewind });
  },
  present: presentLaunched,
});
