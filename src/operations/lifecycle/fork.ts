import * as z from "zod/mini";
import { optional } from "../../core/schema.ts";
import { WORKTREE_STRATEGIES } from "../../core/worktree.ts";
import { defineOperation } from "../operation.ts";
import { resolveForText, sessionField } from "../resolve.ts";
import { launchedSchema, presentLaunched } from "../sessions/launched.ts";
import { reopenFields } from "./fields.ts";
import { pastOf } from "./history.ts";
import { reopen } from "./reopening.ts";

export default defineOperation({
  input: z.strictObject({
    session: sessionField,
    task: optional("A first message for the fork.", z.string()),
    ...reopenFields,
    worktree: optional(
      "Unset, the fork gets a worktree of its own if the original has one. With off, they share a folder.",
      z.enum(WORKTREE_STRATEGIES),
    ),
  }),
  output: launchedSchema,
  positional: "task",
  examples: ["fork -s fix-auth", 'fork --name other-way "Try it with a queue instead"'],
  run: ({ session, ...input }, context) =>
    reopen(context, pastOf(resolveForText(context, session, input.task)), { ...input, fork: true }),
  present: presentLaunched,
});
