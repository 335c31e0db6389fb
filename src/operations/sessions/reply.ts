import * as z from "zod/mini";
import { PanewardError } from "../../core/errors.ts";
import { isPlainlyFormAnswer, parseFormAnswer } from "../../core/form-answer.ts";
import type { Answer } from "../../core/prompt.ts";
import { described } from "../../core/schema.ts";
import { defineOperation } from "../operation.ts";
import { resolveSession } from "../resolve.ts";
import { ensureWatcher } from "../revive.ts";
import { answerFields, answerPrompt, type Waiting, waitingSession } from "./answering.ts";
import { approvalOf } from "./approve.ts";
import { sendText } from "./sending.ts";
import { presentSent, sentSchema } from "./sent.ts";

/** "yes" and "ok" are left out: they may have been meant for something said before the prompt came. */
const APPROVE = /^(approved?|allow)[.!\s]*$/i;
const REJECT = /^(reject(ed)?|deny|denied)[.!\s]*$/i;
const REVISE = /^revise(?:$|[\s:,.—–-]+)(.*)$/is;
const UNSURE = /^(y|yes|yep|yeah|ok|okay|sure|go|go ahead|lgtm|n|no|nope|👍)[.!\s]*$/iu;

export default defineOperation({
  input: z.strictObject({
    ...answerFields,
    text: described(
      "A form answer, `approve`, `reject` or `revise …` where a prompt waits; else a message.",
      z.string(),
    ),
  }),
  output: sentSchema,
  positional: "text",
  examples: ["reply approve", "reply 2", 'reply "Use Postgres instead"'],
  async run(input, context) {
    const session = await ensureWatcher(context, resolveSession(context, input.session));
    const pinned = { session: session.id, prompt: input.prompt ?? session.prompt?.id };
    if (pinned.prompt === undefined) return sendText(context, session, input.text);
    const waiting = await waitingSession(context, pinned, ["question", "plan", "permission", "dialog"]);
    const answer = plainAnswer(waiting, input.text.trim());
    return answer ? answerPrompt(context, waiting, answer) : sendText(context, waiting, input.text);
  },
  present: presentSent,
});

function plainAnswer(session: Waiting, text: string): Answer | undefined {
  const { prompt } = session;
  if (prompt.kind === "question") {
    const { questions } = prompt;
    if (isPlainlyFormAnswer(text, questions)) return { kind: "form", answers: parseFormAnswer(text, questions) };
    if (REJECT.test(text)) return { kind: "reject" };
    return questions.length === 1 && questions[0]?.freeText
      ? { kind: "form", answers: [{ picks: [], text }] }
      : undefined;
  }
  if (prompt.kind !== "plan" && /^\d{1,2}$/.test(text)) return approvalOf(session, { choice: Number(text) });
  if (prompt.kind === "dialog") return undefined;
  if (APPROVE.test(text)) return approvalOf(session, {});
  if (REJECT.test(text)) return { kind: "reject" };
  const feedback = REVISE.exec(text)?.[1];
  if (feedback) return { kind: "revise", text: feedback };
  if (feedback === undefined && !UNSURE.test(text)) return undefined;
  throw new PanewardError(
    "usage",
    `A ${prompt.kind} is waiting, and "${text}" does not settle it.`,
    'Say "approve", "reject", or "revise" and what to change.',
  );
}
