import * as z from "zod/mini";
import { line } from "../../core/document.ts";
import { PanewardError } from "../../core/errors.ts";
import { defineOperation } from "../operation.ts";
import { sessionField } from "../resolve.ts";
import { findJob } from "./find.ts";

export default defineOperation({
  input: z.strictObject({ session: sessionField }),
  output: z.object({ session: z.string(), id: z.string(), ref: z.string(), branch: z.string() }),
  examples: ["later -s fix-auth"],
  async run({ session }, context) {
    const job = await findJob(context, session);
    if (context.caller.role !== "person") {
      throw new PanewardError("refused", "Only a person may put a decision off.", "Hand it to them: acc escalate");
    }
    if (!(await (await job.survey()).hasWork()))
      throw new PanewardError("refused", `${job.name} has nothing to decide on.`);
    job.update({ postponed: true });
    return { session: job.name, id: job.id, ref: job.ref, branch: job.worktree.branch };
  },
  present: ({ session, id, ref, branch }) => [
    line(`The changes of ${session} stay on ${branch}, and you will not be reminded of them.`),
    {
      kind: "actions",
      actions: [
        { label: "Decide now", operation: "diff", input: { session: id, stat: true }, typed: `diff -s ${ref} --stat` },
      ],
    },
  ],
});
