import type { Task, ToolCall } from "../../core/tool-call.ts";

export interface ToolPart {
  type: "tool";
  id: string;
  name: string;
  state: {
    status: "streaming" | "running" | "completed" | "error";
    /** Unparsed text while it streams. */
    input: Record<string, unknown>;
    content?: { text?: string }[];
    error?: { message: string };
    /** `status` is `running` for a shell or subagent that went on in the background. */
    metadata?: { exit?: number; status?: string; shellID?: string; sessionID?: string; todos?: Todo[] };
  };
}

interface Todo {
  content: string;
  status: Task["status"] | "cancelled";
}

/** What a call does: a patch may touch several files. The model may have left out or mistyped any argument. */
export function toolCalls({ name, state: { input } }: ToolPart): ToolCall[] {
  const text = (key: string): string => (typeof input[key] === "string" ? input[key] : "");
  switch (name) {
    case "shell":
      return [
        { kind: "command", command: text("command"), ...(text("workdir") && { description: `in ${text("workdir")}` }) },
      ];
    case "edit":
      return [{ kind: "edit", path: text("path"), changes: [{ before: text("oldString"), after: text("newString") }] }];
    case "write":
      return [{ kind: "write", path: text("path"), content: text("content") }];
    case "read":
      return [{ kind: "read", path: text("path") }];
    case "glob":
    case "grep":
      return [{ kind: "search", query: text("pattern"), ...(text("path") && { path: text("path") }) }];
    case "websearch":
      return [{ kind: "search", query: text("query") }];
    case "webfetch":
      return [{ kind: "fetch", url: text("url") }];
    case "subagent":
      return [{ kind: "subagent", description: text("description") }];
  }
  const patches = name === "patch" ? patchCalls(text("patchText")) : [];
  return patches.length > 0 ? patches : [{ kind: "other", name, input: JSON.stringify(input) }];
}

/** Why a finished call failed, or undefined if it did not. */
export function failureOf({ state }: ToolPart): string | undefined {
  if (state.status === "error") return state.error?.message ?? "";
  return state.metadata?.exit ? (state.content ?? []).map(({ text }) => text).join("\n") : undefined;
}

export function tasksOf({ state }: ToolPart): Task[] {
  return (state.metadata?.todos ?? []).flatMap(({ content, status }) =>
    status === "cancelled" ? [] : [{ title: content, status }],
  );
}

function patchCalls(patch: string): ToolCall[] {
  const sections = patch.replace(/^\*\*\* End Patch\s*$/m, "").split(/^\*\*\* (?:Add|Update|Delete) File: /m);
  return sections.slice(1).map((section) => {
    const [path = "", ...lines] = section.trimEnd().split("\n");
    return { kind: "patch", path: path.trim(), diff: lines.join("\n") };
  });
}
