import * as z from "zod/mini";
import { line } from "../../core/document.ts";
import { defaulted, optional } from "../../core/schema.ts";
import { counted } from "../../core/text.ts";
import { defineOperation } from "../operation.ts";
import { resolveSession, sessionField } from "../resolve.ts";
import { launchedSchema } from "../sessions/launched.ts";
import { reopenFields } from "./fields.ts";
import { pastOf } from "./history.ts";
import { reopen } from "./reopening.ts";

export default defineOperation({
  input: z.strictObject({
    session: sessionField,
    turns: defaulted("How many of the latest turns to drop.", z.int().check(z.positive()), 1),
    fork: optional("Rewind a copy, and leave the original as it is.", z.boolean()),
    name: reopenFields.name,
  }),
  output: z.object({ ...launchedSchema.shape, turns: z.number() }),
  positional: "turns",
  examples: ["rewind 1", "rewind 2 --fork --name second-try"],
  async run({ session, turns, ...input }, context) {
    return { ...(await reopen(context, pastOf(resolveSession(context, session)), { ...input, rewind: turns })), turns };
  },
  present: ({ session, turns }) => [
    line(`${session.name} has gone back ${counted(turns, "turn")}. Its files are as they were.`, "good"),
  ],
});
