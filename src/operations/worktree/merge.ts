import * as z from "zod/mini";
import { optional } from "../../core/schema.ts";
import { defineOperation } from "../operation.ts";
import { sessionField } from "../resolve.ts";
import { changesField, summaryField } from "./decision.ts";
import { findJob } from "./find.ts";
import { mergedBlocks, mergedSchema, mergeWork } from "./merging.ts";

export default defineOperation({
  input: z.strictObject({
    session: sessionField,
    changes: changesField,
    method: optional("`merge` keeps the agent's commits, and `squash` makes one of them.", z.enum(["merge", "squash"])),
    squash: optional("Short for --method squash.", z.boolean()),
    message: optional("The message for the commits that the merge makes.", z.string()),
    summary: summaryField,
    base: optional("Merge into this branch, and not the one that the session started from.", z.string()),
  }),
  output: mergedSchema,
  examples: ["merge -s fix-auth", 'merge -s fix-auth --squash --message "Fix the token refresh"'],
  async run({ session, squash, ...request }, context) {
    return mergeWork(await findJob(context, session), { ...request, method: squash ? "squash" : request.method });
  },
  present: mergedBlocks,
});
