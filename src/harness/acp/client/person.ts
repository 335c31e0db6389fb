import { PanewardError } from "../../../core/errors.ts";
import { parseFormAnswer } from "../../../core/form-answer.ts";
import type { Answer, PromptContent } from "../../../core/prompt.ts";
import type { Conversation } from "./conversation.ts";

/** Carries out a line that was typed in the pane. Unlike a message from outside, it may be one of the agent's commands. */
export function takeLine(conversation: Conversation, text: string, key: string | undefined): "queued" | undefined {
  const asking = conversation.desk.current;
  const answer = key !== undefined && asking?.key === key && answerIn(text, asking.prompt);
  if (answer) return void conversation.desk.answer(key, answer);
  if (key !== undefined && asking?.key !== key) {
    throw new PanewardError(
      "refused",
      "That prompt was answered elsewhere, so nothing was sent. Up brings the line back.",
    );
  }
  if (!text) return undefined;
  const { busy } = conversation;
  if (text === "/new" || text === "/clear") conversation.startAfresh();
  else conversation.say(text, text);
  return busy ? "queued" : undefined;
}

function answerIn(text: string, prompt: PromptContent): Answer | undefined {
  if (prompt.kind === "question") return { kind: "form", answers: parseFormAnswer(text, prompt.questions) };
  const index = /^\d+$/.test(text) ? Number(text) - 1 : undefined;
  if (prompt.kind === "permission") {
    if (!text) return prompt.choices[0]?.effect === "once" ? { kind: "choose", index: 0 } : undefined;
    if (index === undefined) return { kind: "revise", text };
    if (prompt.choices[index]) return { kind: "choose", index };
  } else if (index === undefined) return text ? { kind: "revise", text } : undefined;
  else if (index === 0) return { kind: "approve", mode: "default" };
  else if (index === 1) return { kind: "reject" };
  throw new PanewardError("usage", `There is no choice ${text}.`);
}
