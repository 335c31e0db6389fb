import { type Action, type Block, line } from "../../core/document.ts";
import { PanewardError } from "../../core/errors.ts";
import type { JournalEvent } from "../../core/events.ts";
import type { Prompt } from "../../core/prompt.ts";

type Choice = Extract<Action, { operation: string }>;

/** What a person at the terminal is being asked. */
export interface Menu {
  prompt?: Prompt;
  choices: Choice[];
  /** The event's blocks, with numbers in place of the commands for its actions. */
  blocks: Block[];
}

export function menuOf(event: JournalEvent, blocks: Block[]): Menu | undefined {
  const prompt = "prompt" in event ? event.prompt : undefined;
  const actions = blocks.flatMap((block) => (block.kind === "actions" ? block.actions : []));
  const choices = actions.filter((action) => "operation" in action);
  if (choices.length === 0) return undefined;
  const rest = blocks.filter((block) => block.kind !== "actions");
  if (prompt?.kind === "question") {
    // Its options have their numbers already, and its last line is the command for answering from elsewhere.
    const how =
      prompt.questions.length > 1 ? 'one answer for each question, like 1, "1 2", "your text"' : "your answer";
    return { prompt, choices: [], blocks: [...rest.slice(0, -1), line(`Type ${how}, or reject.`, "muted")] };
  }
  const links = actions.flatMap((action) => ("url" in action ? [line(`  ${action.label}: ${action.url}`)] : []));
  const numbered = choices.map(({ label }, index) => line(`  [${index + 1}] ${label}`));
  return { prompt, choices, blocks: [...rest, ...numbered, ...links] };
}

/** The call that a typed line stands for. It is pinned to the prompt that was on the screen. */
export function answerTo(menu: Menu | undefined, text: string, session: string): Pick<Choice, "operation" | "input"> {
  const { prompt, choices = [] } = menu ?? {};
  if (/^\d+$/.test(text) && choices.length > 0 && !choices[Number(text) - 1]) {
    throw new PanewardError("usage", `There is no choice ${text}.`, `Type a number from 1 to ${choices.length}.`);
  }
  const word = { y: "approve", yes: "approve", n: "reject", no: "reject" }[text.toLowerCase()];
  const choice = choices.find(
    ({ label, operation, input }, index) =>
      text === String(index + 1) ||
      text.toLowerCase() === label.toLowerCase() ||
      (word === operation && !("choice" in input)),
  );
  if (choice?.operation === "revise") throw new PanewardError("usage", "Type what should change.");
  if (choice) return choice;
  if (!prompt) return { operation: "send", input: { session, text } };
  const pinned = { session, prompt: prompt.id };
  const isForm = prompt.kind === "question" && !/^reject$/i.test(text);
  return isForm
    ? { operation: "form", input: { ...pinned, answers: text } }
    : { operation: "reply", input: { ...pinned, text } };
}
