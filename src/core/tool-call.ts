/** What an agent does, in terms that hold for every harness. */
export type ToolCall =
  | { kind: "edit"; path: string; changes: { before: string; after: string }[] }
  /** An edit that the harness reports as a unified diff already. */
  | { kind: "patch"; path: string; diff: string }
  | { kind: "write"; path: string; content: string }
  | { kind: "command"; command: string; description?: string }
  | { kind: "read"; path: string }
  | { kind: "search"; query: string; path?: string }
  | { kind: "fetch"; url: string }
  | { kind: "subagent"; description: string }
  | { kind: "other"; name: string; input: string };

export interface Task {
  title: string;
  status: "pending" | "in_progress" | "completed";
}
