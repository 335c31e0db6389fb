/** The parts of Codex's rollout files that paneward reads. */
export type RolloutRecord = { timestamp: string } & (
  | { type: "session_meta"; payload: SessionMeta }
  | { type: "event_msg"; payload: Message }
  | { type: "response_item"; payload: ResponseItem }
  | { type: "token_usage_record"; payload: UsageRecord }
);

export interface SessionMeta {
  id: string;
  /** The thread at the root of a subagent's or a review's family; else its own id. */
  session_id?: string;
  parent_thread_id?: string;
}

export interface UsageRecord {
  thread_id: string;
  response_id: string;
  model: string;
  /** `input_tokens` includes both cached kinds, and `output_tokens` includes reasoning. */
  usage: {
    input_tokens: number;
    cached_input_tokens?: number;
    cache_write_input_tokens?: number;
    output_tokens: number;
  };
}

export type Message =
  | { type: "task_started"; model_context_window?: number }
  | { type: "task_complete"; error?: { message: string; codex_error_info?: unknown } }
  | { type: "turn_aborted" }
  | { type: "item_completed"; item: Item }
  | { type: "thread_settings_applied"; thread_settings: ThreadSettings }
  | { type: "token_count"; rate_limits?: Record<"primary" | "secondary", RateWindow | null> | null };

export interface RateWindow {
  used_percent: number;
  window_minutes: number | null;
  /** In epoch seconds. */
  resets_at: number | null;
}

export interface ThreadSettings {
  model: string;
  reasoning_effort?: string | null;
  approval_policy: unknown;
  approvals_reviewer: string;
  permission_profile: { type: string; file_system?: { entries?: { access: string }[] } };
  collaboration_mode?: { mode: string };
}

export type ToolRequest =
  | { type: "custom_tool_call"; call_id: string; name: string; input: string }
  | { type: "function_call"; call_id: string; name: string; arguments: string };

export type ResponseItem =
  | ToolRequest
  | { type: "custom_tool_call_output" | "function_call_output"; call_id: string; output: string | { text?: string }[] };

export type FileChange =
  { type: "add" | "delete"; content: string } | { type: "update"; unified_diff: string; move_path?: string | null };

export interface CommandItem {
  type: "CommandExecution";
  command: string[];
  parsed_cmd?: { type: string; path?: string | null; query?: string | null }[];
  status: string;
  aggregated_output?: string;
}

export type Item = { id: string } & (
  | { type: "UserMessage"; content: { text?: string }[] }
  | { type: "AgentMessage"; content: { text?: string }[]; questions?: { title: string; options: string[] | null }[] }
  | { type: "Plan"; text: string }
  | CommandItem
  | { type: "FileChange"; changes: Record<string, FileChange>; status: string; stderr?: string }
  | {
      type: "McpToolCall";
      server: string;
      tool: string;
      arguments: unknown;
      status: string;
      error?: { message: string };
    }
  | { type: "WebSearch"; query: string }
  | { type: "ImageView"; path: string }
  | { type: "SubAgentActivity"; kind: string; agent_thread_id: string; agent_path: string }
  | { type: "ContextCompaction" }
  | { type: "Reasoning" | "EnteredReviewMode" | "ExitedReviewMode" | "CollabAgentToolCall" | "HookPrompt" }
);

/** Most of a rollout's bytes: what the model is sent, which repeats what other records tell. */
const NOISE =
  /"type":"(world_state|turn_context|retained_context|compacted|inter_agent_communication_metadata|response_item","payload":\{"type":"(message|agent_message|reasoning|additional_tools|compaction|web_search_call))"/;

export function isWorthParsing(line: Buffer): boolean {
  return !NOISE.test(line.toString("latin1", 0, 140));
}

export function textIn(content: string | { text?: string }[]): string {
  return typeof content === "string" ? content : content.flatMap((part) => part.text ?? []).join("\n");
}
