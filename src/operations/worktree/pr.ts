import * as z from "zod/mini";
import { optional } from "../../core/schema.ts";
import { defineOperation } from "../operation.ts";
import { sessionField } from "../resolve.ts";
import { changesField, summaryField } from "./decision.ts";
import { findJob } from "./find.ts";
import { publishedBlocks, publishedSchema, publishWork } from "./publishing.ts";

export default defineOperation({
  input: z.strictObject({
    session: sessionField,
    changes: changesField,
    title: optional("The pull request's title.", z.string()),
    body: optional("Its description. By default, the summary, the commits and the diffstat.", z.string()),
    draft: optional("Open it as a draft.", z.boolean()),
    summary: summaryField,
    base: optional("Aim it at this branch, and not the one that the session started from.", z.string()),
    includeUnpushed: optional(
      "Go ahead although it publishes commits of your base that you have not pushed.",
      z.boolean(),
    ),
  }),
  output: publishedSchema,
  examples: ["pr -s fix-auth", 'pr -s fix-auth --draft --title "Fix the token refresh"'],
  async run({ session, ...request }, context) {
    return publishWork(await findJob(context, session), request);
  },
  present: publishedBlocks,
});
