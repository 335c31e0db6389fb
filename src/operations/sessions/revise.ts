import * as z from "zod/mini";
import { PanewardError } from "../../core/errors.ts";
import { optional } from "../../core/schema.ts";
import { defineOperation } from "../operation.ts";
import { answerFields, answerPrompt, waitingSession } from "./answering.ts";
import { presentSent, sentSchema } from "./sent.ts";

export default defineOperation({
  input: z.strictObject({ ...answerFields, text: optional("What the agent should do differently.", z.string()) }),
  output: sentSchema,
  positional: "text",
  examples: ['revise "Keep the old endpoint working"'],
  async run(input, context) {
    const session = await waitingSession(context, input, ["plan", "permission"]);
    if (!input.text?.trim()) {
      throw new PanewardError(
        "usage",
        "Say what to change.",
        `Like this: acc revise -s ${session.name} keep the old API`,
      );
    }
    return answerPrompt(context, session, { kind: "revise", text: input.text });
  },
  present: presentSent,
});
