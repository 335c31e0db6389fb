import { type Action, type Block, line } from "../core/document.ts";
import { typedPick } from "../core/form-answer.ts";
import type { Prompt, Question } from "../core/prompt.ts";
import { toolCallBlocks } from "./tool-call.ts";

/** A prompt in full, with the ways to answer it. */
export function promptBlocks(prompt: Prompt, sessionName: string): Block[] {
  const action = (label: string, operation: string, input: Record<string, unknown> = {}, words = ""): Action => ({
    label,
    operation,
    input: { session: sessionName, prompt: prompt.id, ...input },
    typed: `${operation} -s ${sessionName} ${words}`.trim(),
  });
  const choice = (label: string, index: number): Action =>
    action(label, "approve", { choice: index + 1 }, `--choice ${index + 1}`);
  const heading = (text: string): Block => line(`${sessionName} ${text}`, "attention");

  switch (prompt.kind) {
    case "question": {
      const { questions } = prompt;
      const [only] = questions.length === 1 ? questions : [];
      const picks = only?.options.map(({ label }, index) => {
        const answers = typedPick(only, index);
        return action(label, "form", { answers }, answers.startsWith("#") ? `'${answers}'` : answers);
      });
      return [
        heading(only ? "has a question" : `has ${questions.length} questions`),
        ...questions.flatMap((question, index) => questionBlocks(question, only ? "" : `Q${index + 1}. `)),
        line(`Answer like this: acc form -s ${sessionName} '${sampleAnswer(questions)}'`, "muted"),
        { kind: "actions", actions: [...(picks ?? []), action("Decline", "reject")] },
      ];
    }
    case "plan":
      return [
        heading("has a plan to review"),
        { kind: "prose", text: prompt.plan },
        // With no text, `revise` answers by asking for it.
        {
          kind: "actions",
          actions: [
            action("Approve", "approve"),
            action("Revise", "revise", {}, "WHAT TO CHANGE"),
            action("Reject", "reject"),
          ],
        },
      ];
    case "permission": {
      const once = prompt.choices.findIndex(({ effect }) => effect === "once");
      const deny = prompt.choices.findIndex(({ effect }) => effect === "deny");
      const actions = prompt.choices.map(({ label }, index) => {
        if (index === once) return action(label, "approve");
        return index === deny ? action(label, "reject") : choice(label, index);
      });
      return [
        heading(`asks permission: ${prompt.title}`),
        ...prompt.calls.flatMap((call) => toolCallBlocks(call, { toApprove: true })),
        ...(prompt.text ? [{ kind: "code", text: prompt.text } as const] : []),
        { kind: "actions", actions: deny === -1 ? [...actions, action("No", "reject")] : actions },
      ];
    }
    case "dialog":
      return [
        heading("shows a dialog"),
        { kind: "code", text: prompt.text },
        prompt.options.length > 0
          ? { kind: "actions", actions: prompt.options.map(choice) }
          : line(`Answer it with raw keys, such as: keys -s ${sessionName} Enter`, "muted"),
      ];
  }
}

/** One question and its numbered options. */
export function questionBlocks({ header, text, options, multiple, freeText }: Question, prefix = ""): Block[] {
  const notes = [multiple && "pick any number", freeText && options.length > 0 && "or write your own"].filter(Boolean);
  return [
    line(`${prefix}${header ? `${header}: ` : ""}${text}`, "heading"),
    ...options.map(({ label, description }, index) =>
      line(`  ${index + 1}. ${label}${description ? ` — ${description}` : ""}`),
    ),
    ...(notes.length > 0 ? [line(`  (${notes.join(", ")})`, "muted")] : []),
  ];
}

function sampleAnswer(questions: Question[]): string {
  return questions
    .map((question) => {
      if (question.options.length === 0) return '"your text"';
      return question.multiple && question.options.length > 1 ? '"1 2"' : typedPick(question, 0);
    })
    .join(", ");
}
