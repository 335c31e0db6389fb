import type { ToolCallUpdate } from "@agentclientprotocol/sdk";
import type { Task, ToolCall } from "../../../core/tool-call.ts";

type Input = Record<string, unknown>;

/** The protocol leaves a tool's input to the agent, so each field is sought under the names that agents give it. */
export function callsOf(tool: ToolCallUpdate): ToolCall[] {
  const input = inputOf(tool);
  const field = (...names: string[]): string | undefined =>
    names.map((name) => input[name]).find((value) => typeof value === "string");
  const title = tool.title ?? tool.name ?? "tool";
  const path = field("file_path", "filePath", "path") ?? tool.locations?.[0]?.path;
  // Pi gives a command only as the title.
  const command = tool.rawInput === undefined ? tool.title : field("command");
  const url = field("url");
  const [before, after] = [field("old_string", "oldString", "old_str"), field("new_string", "newString", "new_str")];
  const content = field("content", "file_text");
  const diffs = (tool.content ?? []).filter((each) => each.type === "diff");

  if (tool.kind === "execute" && command) return [{ kind: "command", command, description: field("description") }];
  if (diffs.length > 0) return diffs.map(({ path, oldText, newText }) => changeOf(path, oldText, newText));
  if (tool.kind === "edit" && path && after !== undefined) return [changeOf(path, before, after)];
  if (tool.kind === "edit" && path && content !== undefined) return [{ kind: "write", path, content }];
  if (tool.kind === "read" && path) return [{ kind: "read", path }];
  if (tool.kind === "search") return [{ kind: "search", query: field("pattern", "query") ?? title, path }];
  if (tool.kind === "fetch" && url) return [{ kind: "fetch", url }];
  if (field("subagent_type", "agent", "agent_type") && field("prompt")) {
    return [{ kind: "subagent", description: field("description") ?? title }];
  }
  return [{ kind: "other", name: title, input: JSON.stringify(tool.rawInput ?? {}) }];
}

/** OpenCode and its forks keep their list through a tool, not through the protocol's plan. */
export function tasksOf(tool: ToolCallUpdate): Task[] | undefined {
  const { todos } = inputOf(tool);
  if (!Array.isArray(todos)) return undefined;
  return todos
    .filter((todo) => ["pending", "in_progress", "completed"].includes(todo?.status))
    .map(({ content, status }) => ({ title: String(content), status }));
}

export function inputOf({ rawInput }: ToolCallUpdate): Input {
  return typeof rawInput === "object" ? { ...rawInput } : {};
}

export function textOf({ content }: ToolCallUpdate): string {
  return (content ?? [])
    .flatMap((each) => (each.type === "content" && each.content.type === "text" ? [each.content.text] : []))
    .join("\n");
}

/** Agents send whole files, so the lines that both versions begin and end with are left out. */
function changeOf(path: string, oldText: string | null | undefined, newText: string): ToolCall {
  if (!oldText) return { kind: "write", path, content: newText };
  const [before, after] = [oldText.split("\n"), newText.split("\n")];
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const changed = (lines: string[]): string => lines.slice(head, lines.length - tail).join("\n");
  return { kind: "edit", path, changes: [{ before: changed(before), after: changed(after) }] };
}
