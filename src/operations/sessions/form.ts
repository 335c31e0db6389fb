import * as z from "zod/mini";
import { parseFormAnswer } from "../../core/form-answer.ts";
import { described } from "../../core/schema.ts";
import { defineOperation } from "../operation.ts";
import { answerFields, answerPrompt, waitingSession } from "./answering.ts";
import { presentSent, sentSchema } from "./sent.ts";

export default defineOperation({
  input: z.strictObject({
    ...answerFields,
    answers: described(
      "One answer for each question, with commas between: a number, a label, quoted text or skip.",
      z.string(),
    ),
  }),
  output: sentSchema,
  positional: "answers",
  examples: ["form 2", `form '2, "1 3", "gate, way"'`, "form -s fix-auth 'Postgres, skip'"],
  async run(input, context) {
    const session = await waitingSession(context, input, ["question"]);
    const questions = session.prompt.kind === "question" ? session.prompt.questions : [];
    return answerPrompt(context, session, { kind: "form", answers: parseFormAnswer(input.answers, questions) });
  },
  present: presentSent,
});
