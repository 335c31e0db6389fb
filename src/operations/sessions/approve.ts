import * as z from "zod/mini";
import { PanewardError } from "../../core/errors.ts";
import type { Answer } from "../../core/prompt.ts";
import { optional } from "../../core/schema.ts";
import { answersItself } from "../../core/unattended.ts";
import { defineOperation } from "../operation.ts";
import { answerFields, answerPrompt, type Waiting, waitingSession } from "./answering.ts";
import { presentSent, sentSchema } from "./sent.ts";

export default defineOperation({
  input: z.strictObject({
    ...answerFields,
    always: optional("Allow the like of this for the rest of the run, where the dialog offers that.", z.boolean()),
    choice: optional("The number of one of the dialog's own choices.", z.int().check(z.positive())),
  }),
  output: sentSchema,
  examples: ["approve", "approve -s fix-auth --always", "approve --choice 2"],
  async run(input, context) {
    const session = await waitingSession(context, input, ["plan", "permission", "dialog"]);
    return answerPrompt(context, session, approvalOf(session, input));
  },
  present: presentSent,
});

/** With no choice named, an approval grants the least that it can. */
export function approvalOf(
  { prompt, unattended }: Waiting,
  { always, choice }: { always?: boolean; choice?: number },
): Answer {
  if (prompt.kind === "plan") {
    if (always || choice) throw new PanewardError("usage", "A plan has no choices: approve, revise or reject it.");
    return { kind: "approve", mode: answersItself(unattended) ? "auto" : "default" };
  }
  const choices = prompt.kind === "permission" ? prompt.choices : [];
  const labels = prompt.kind === "dialog" ? prompt.options : choices.map(({ label }) => label);
  const index =
    choice === undefined ? choices.findIndex(({ effect }) => effect === (always ? "run" : "once")) : choice - 1;
  if (labels[index] !== undefined) return { kind: "choose", index };
  if (labels.length === 0)
    throw new PanewardError("usage", "This dialog has no known choices.", "Answer it with: acc keys");
  const wanted = always ? "No choice lasts for just this run." : "Say which choice.";
  throw new PanewardError(
    "usage",
    [
      choice === undefined ? wanted : `There is no choice ${choice}.`,
      ...labels.map((label, at) => `  ${at + 1}. ${label}`),
    ].join("\n"),
    "Pick one with: acc approve --choice N",
  );
}
