import type { Fact } from "../../../core/harness.ts";
import type { ToolCall } from "../../../core/tool-call.ts";
import { deletion, move } from "./patch.ts";
import type { CommandItem, FileChange } from "./records.ts";

/** Codex tells what these read or search for, but only once they have run. They are quick. */
export const LOOKS_AROUND = /^\s*(cat|sed|head|tail|nl|rg|grep|ls|find)\s/;

/** Codex logs a call when it is over, so it and its result are told together. */
export function finishedCall(callId: string, call: ToolCall, status = "completed", output?: string): Fact[] {
  return [{ type: "tool", callId, call }, resultOf(callId, status, output)];
}

export function resultOf(callId: string, status: string, output?: string): Fact {
  if (status === "completed") return { type: "tool_result", callId, ok: true };
  return {
    type: "tool_result",
    callId,
    ok: false,
    output: output || `The call ${status === "failed" ? "" : "was "}${status}.`,
  };
}

/** The command as the model wrote it, without the shell that Codex put around it. */
export function commandOf({ command }: CommandItem): string {
  return command.length === 3 && /^-l?c$/.test(command[1] ?? "") ? (command[2] ?? "") : command.join(" ");
}

export function commandCall(item: CommandItem): ToolCall {
  const [only, ...others] = item.parsed_cmd ?? [];
  if (others.length === 0 && only?.type === "read" && only.path) return { kind: "read", path: only.path };
  if (others.length === 0 && only?.type === "search" && only.query) {
    return { kind: "search", query: only.query, path: only.path ?? undefined };
  }
  return { kind: "command", command: commandOf(item) };
}

export function changeCalls(changes: Record<string, FileChange>): ToolCall[] {
  return Object.entries(changes)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([path, change]): ToolCall[] => {
      if (change.type !== "update")
        return [change.type === "add" ? { kind: "write", path, content: change.content } : deletion(path)];
      return [
        { kind: "patch", path, diff: change.unified_diff },
        ...(change.move_path ? [move(path, change.move_path)] : []),
      ];
    });
}
