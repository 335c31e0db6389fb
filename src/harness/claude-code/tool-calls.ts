import type { Question } from "../../core/prompt.ts";
import type { ToolCall } from "../../core/tool-call.ts";
import type { ToolUse } from "./records.ts";

export const QUESTION_TOOL = "AskUserQuestion";
export const PLAN_TOOL = "ExitPlanMode";

export function toolCallOf({ name, input }: ToolUse): ToolCall {
  const path = words(input.file_path ?? input.notebook_path);
  switch (name) {
    case "Bash":
      return { kind: "command", command: words(input.command), description: words(input.description) || undefined };
    case "Edit":
      return { kind: "edit", path, changes: [{ before: words(input.old_string), after: words(input.new_string) }] };
    case "Write":
      return { kind: "write", path, content: words(input.content) };
    case "Read":
      return { kind: "read", path };
    case "Grep":
    case "Glob":
    case "WebSearch":
      return { kind: "search", query: words(input.pattern ?? input.query), path: words(input.path) || undefined };
    case "WebFetch":
      return { kind: "fetch", url: words(input.url) };
    case "Agent":
      return { kind: "subagent", description: words(input.description) };
    default:
      return { kind: "other", name, input: JSON.stringify(input) };
  }
}

export function questionsOf({ input }: ToolUse): Question[] {
  return objects(input.questions).map((question) => ({
    header: words(question.header) || undefined,
    text: words(question.question),
    options: objects(question.options).map((option) => ({
      label: words(option.label),
      description: words(option.description) || undefined,
    })),
    multiple: question.multiSelect === true,
    freeText: true,
  }));
}

// A call's input is whatever the model wrote, and is logged before it is checked.

export function words(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function objects(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.filter((item) => item instanceof Object) : [];
}
