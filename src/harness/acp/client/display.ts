// What the pane shows. Only this file adds escapes, and only to text that it has made inert.
import { styleText } from "node:util";
import type { Fact } from "../../../core/harness.ts";
import type { PromptContent } from "../../../core/prompt.ts";
import { oneLine } from "../../../core/text.ts";
import type { ToolCall } from "../../../core/tool-call.ts";
import { inert } from "../../../core/typed-text.ts";

const TASK_MARKS = { pending: "[ ]", in_progress: "[>]", completed: "[x]" };

/** Each line begins with `margin`, so the agent's words cannot pass for a prompt or for the person's. */
export function painted(text: string, margin = "", style: Parameters<typeof styleText>[0] = "reset"): string {
  const lines = inert(text)
    .replace(/\p{Bidi_Control}/gu, "\ufffd")
    .split("\n");
  return lines.map((line) => `${styleText(style, margin + line)}\n`).join("");
}

/** Empty for what has been shown already, or is not for the eye. */
export function factText(fact: Fact): string {
  switch (fact.type) {
    case "user":
      return `\n${painted(fact.text, "> ", "cyan")}\n`;
    case "tool":
      return painted(oneLine(callText(fact.call).split("\n", 1).join()), "  · ", "dim");
    case "tool_result":
      return fact.ok ? "" : painted(oneLine(`failed: ${fact.output}`), "    ", "red");
    case "tasks":
      return painted(fact.tasks.map(({ title, status }) => `${TASK_MARKS[status]} ${title}`).join("\n"), "  ", "dim");
    case "notice":
      return painted(fact.text, "! ", fact.level === "info" ? "dim" : "yellow");
    case "turn_end":
      return fact.outcome === "completed" ? "" : painted(fact.error ?? "Interrupted.", "! ", "red");
    default:
      return "";
  }
}

export function promptText(prompt: PromptContent): string {
  const box = (heading: string, ...body: string[]): string =>
    `\n${painted(heading, "┃ ", ["bold", "yellow"])}${painted(body.filter(Boolean).join("\n"), "┃   ")}`;
  const numbered = (labels: string[]): string =>
    painted(labels.map((label, index) => `${index + 1}. ${oneLine(label, 400)}`).join("\n"), "┃ ", "yellow");
  switch (prompt.kind) {
    case "permission":
      return (
        box("Permission", ...prompt.calls.map(callText), prompt.text ?? "") +
        numbered(prompt.choices.map(({ label }) => label))
      );
    case "plan":
      return box("Plan", prompt.plan) + numbered(["Approve", "Reject"]);
    case "question":
      return prompt.questions
        .map(({ header, text, options, multiple }) => {
          const labels = options.map(({ label, description }) => (description ? `${label}: ${description}` : label));
          return box(`${oneLine(header ?? "Question")}${multiple ? " (one or more)" : ""}`, text) + numbered(labels);
        })
        .join("");
    case "dialog":
      return box("Dialog", prompt.text);
  }
}

function callText(call: ToolCall): string {
  const marked = (mark: string, text: string): string => (text ? `\n${text.trimEnd().replace(/^/gm, mark)}` : "");
  switch (call.kind) {
    case "command":
      return `$ ${call.command}`;
    case "edit":
      return `Edit ${call.path}${call.changes.map(({ before, after }) => marked("-", before) + marked("+", after)).join("")}`;
    case "write":
      return `Write ${call.path}${marked("+", call.content)}`;
    default: {
      const { kind, ...details } = call;
      return [kind === "other" ? [] : kind, Object.values(details)].flat().join(" ");
    }
  }
}
