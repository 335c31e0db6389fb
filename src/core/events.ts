import type { Block } from "./document.ts";
import type { Decider, Prompt } from "./prompt.ts";
import type { Task, ToolCall } from "./tool-call.ts";

export type TurnOutcome = "completed" | "interrupted" | "failed";

/** What a harness's log tells. */
export type AgentEvent =
  /** The watcher sets `typedInPane` on a message that did not come through the inbox. */
  | { type: "user"; text: string; typedInPane?: boolean }
  | { type: "assistant"; text: string }
  | { type: "tool"; callId: string; call: ToolCall }
  /** `output` is kept for failures only. */
  | { type: "tool_result"; callId: string; ok: boolean; output?: string }
  /** The whole list, each time it changes. */
  | { type: "tasks"; tasks: Task[] }
  | { type: "compacted" }
  /** `limit` marks a turn that a usage limit ended; `resetsAt` is in epoch milliseconds. */
  | { type: "turn_end"; outcome: TurnOutcome; error?: string; limit?: { resetsAt?: number } }
  | { type: "notice"; level: "info" | "warning"; text: string };

/** A feature's own message. Surfaces show its blocks without knowing the feature. */
export interface Report {
  type: "worktree" | "goal" | "digest" | "decision" | "stall" | "callback" | "reminder";
  blocks: Block[];
  /** Sent at once, even where a digest replaces the stream. */
  urgent: boolean;
  /** Wake the session's orchestrator with this brief; the blocks reach the person if it does not decide. */
  delegate?: string;
  /** An outcome such as a merge: after the blocks, the orchestrator is asked for a short summary. */
  wantsSummary?: boolean;
  /** The facts behind the blocks, for programs. */
  data?: Record<string, unknown>;
}

export type EventBody =
  | AgentEvent
  | Report
  | { type: "started"; resumed: boolean }
  | { type: "prompt"; prompt: Prompt }
  /** A prompt that was put to the orchestrator is now the person's. */
  | { type: "escalated"; prompt: Prompt; reason: string }
  /**
   * `answer` is in words for a person, and is `REJECTED` for a rejection and nothing else.
   * `dropped`: no answer is known, and the words say why the prompt is gone.
   */
  | { type: "settled"; promptId: string; by: Decider | "pane"; answer: string; dropped?: true }
  /** The job is at rest: the turn is over, and no prompt, subagent or loop will carry it on. */
  | { type: "finished"; outcome: TurnOutcome; result: string; reason?: string }
  | { type: "paused"; until: number | null }
  | { type: "suspended"; reason: string }
  | { type: "ended"; reason: string; lastLines?: string };

/** `seq` rises across the whole journal; `time` is in ISO 8601. */
export type JournalEvent = EventBody & { seq: number; time: string; sessionId: string };

export type EventOf<Type extends EventBody["type"]> = JournalEvent & { type: Type };
