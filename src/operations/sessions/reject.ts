import * as z from "zod/mini";
import { defineOperation } from "../operation.ts";
import { answerFields, answerPrompt, waitingSession } from "./answering.ts";
import { presentSent, sentSchema } from "./sent.ts";

export default defineOperation({
  input: z.strictObject(answerFields),
  output: sentSchema,
  examples: ["reject", "reject -s fix-auth"],
  async run(input, context) {
    const session = await waitingSession(context, input, ["plan", "permission", "question"]);
    return answerPrompt(context, session, { kind: "reject" });
  },
  present: presentSent,
});
