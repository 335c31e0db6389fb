import { crc32 } from "node:zlib";
import type { Fact } from "../../../core/harness.ts";
import type { Question } from "../../../core/prompt.ts";
import type { LimitWindow } from "../../../core/usage.ts";
import type { Access } from "../modes.ts";
import {
  type Item,
  type Message,
  type ResponseItem,
  type RolloutRecord,
  type ThreadSettings,
  type ToolRequest,
  textIn,
} from "./records.ts";
import { type Action, readRequest } from "./requests.ts";
import { changeCalls, commandCall, commandOf, finishedCall, LOOKS_AROUND, resultOf } from "./tools.ts";
import { limitWindows, resetTime, usageFact } from "./usage.ts";

/** What one thread's log has told so far, and later records or the screen need. Plain JSON. */
export interface Thread {
  id: string;
  /** Null until a turn has begun in this pane. */
  running: boolean | null;
  access: Access | null;
  planning: boolean;
  /** What has been asked for and has not returned. */
  actions: Action[];
  /** Commands that were told as they began, by checksum. `closed` ones have had their result. */
  begun: { id: string; checksum: number; closed?: true }[];
  form: { id: string; questions: Question[] } | null;
  /** Questions that the agent has put without stopping for them. */
  asides: { id: string; question: Question; answered?: true }[];
  /** The latest turn's plan. */
  plan: { id: string; text: string } | null;
  endedAt: number;
  subagents: string[];
  limits: LimitWindow[];
}

const MAX_BEGUN = 32;
const SKIPPED: Fact[] = [{ type: "skipped" }];
const ASIDE_REPLY = "<send_user_message_question_reply>";
const STILL_RUNNING = /^Script running|"session_id":|^Process running/m;
const FAILED = /^Script failed|^aborted|"exit_code":[1-9-]|^Process exited with code [1-9-]/m;

export function newThread(id: string): Thread {
  const empty = { actions: [], begun: [], form: null, asides: [], plan: null, subagents: [], limits: [] };
  return { id, running: null, access: null, planning: false, endedAt: 0, ...empty };
}

/** The facts in one record. It brings `thread` up to date and touches nothing else. */
export function readRecord(thread: Thread, record: RolloutRecord): Fact[] {
  try {
    switch (record.type) {
      case "event_msg":
        return readMessage(thread, record.payload, Date.parse(record.timestamp));
      case "response_item":
        return readResponseItem(thread, record.payload);
      case "token_usage_record":
        // A subagent's log may begin with a copy of its parent's.
        return record.payload.thread_id === thread.id ? [usageFact(record.payload)] : [];
      case "session_meta":
        return [];
      default:
        return SKIPPED;
    }
  } catch {
    // A known type with another shape, or a model's malformed arguments.
    return SKIPPED;
  }
}

function readMessage(thread: Thread, message: Message, time: number): Fact[] {
  switch (message.type) {
    case "item_completed":
      return readItem(thread, message.item);
    case "task_started":
      Object.assign(thread, { running: true, plan: null });
      return [{ type: "settings", contextWindow: message.model_context_window ?? undefined }];
    case "task_complete": {
      endTurn(thread, time);
      const { error } = message;
      if (!error) return [{ type: "turn_end", outcome: "completed" }];
      const limited = error.codex_error_info === "usage_limit_exceeded";
      const limit = limited ? { resetsAt: resetTime(error.message, time, thread.limits) } : undefined;
      return [{ type: "turn_end", outcome: "failed", error: error.message, limit }];
    }
    case "turn_aborted":
      endTurn(thread, time);
      thread.plan = null;
      return [{ type: "turn_end", outcome: "interrupted" }];
    case "thread_settings_applied":
      return readSettings(thread, message.thread_settings);
    case "token_count": {
      const limits = limitWindows([message.rate_limits?.primary, message.rate_limits?.secondary]);
      if (limits.length === 0) return [];
      thread.limits = limits;
      return [{ type: "settings", limits }];
    }
    default:
      return SKIPPED;
  }
}

function endTurn(thread: Thread, endedAt: number): void {
  Object.assign(thread, { running: false, endedAt, actions: [], form: null, asides: [] });
}

function readSettings(thread: Thread, settings: ThreadSettings): Fact[] {
  thread.planning = settings.collaboration_mode?.mode === "plan";
  thread.access = accessOf(settings);
  // Plan mode has an effort of its own, which a resume must not carry over to the work.
  const effort = thread.planning ? undefined : (settings.reasoning_effort ?? undefined);
  // Until its first turn, a resumed thread may still be in the mode that it was left in.
  const permissionMode = thread.running === null ? undefined : thread.planning ? "plan" : thread.access;
  return [{ type: "settings", model: settings.model, effort, permissionMode }];
}

/** A resume starts in this mode, so settings that match no preset count as the narrower one. */
function accessOf({ permission_profile: profile, approval_policy, approvals_reviewer }: ThreadSettings): Access {
  const unconfined = profile.type === "disabled";
  if (unconfined && approval_policy === "never") return "bypassPermissions";
  if (!unconfined && !profile.file_system?.entries?.some((entry) => entry.access === "write")) return "default";
  return approvals_reviewer === "auto_review" ? "auto" : "acceptEdits";
}

function readResponseItem(thread: Thread, item: ResponseItem): Fact[] {
  if (item.type === "function_call" || item.type === "custom_tool_call") return beginRequest(thread, item);
  if (item.type !== "function_call_output" && item.type !== "custom_tool_call_output") return SKIPPED;

  const output = textIn(item.output);
  const isOwn = ({ id }: { id: string }): boolean => id.startsWith(`${item.call_id}:`);
  if (thread.form?.id === item.call_id) thread.form = null;
  if (!output.startsWith("Script running")) thread.actions = thread.actions.filter((action) => !isOwn(action));
  if (STILL_RUNNING.test(output) || !FAILED.test(output)) return [];
  // A command that the sandbox stopped gets no record of its own.
  return thread.begun
    .filter((command) => isOwn(command) && !command.closed)
    .map((command) => {
      command.closed = true;
      return resultOf(command.id, "failed", output);
    });
}

/** Commands are told as they begin, since their own record can be many minutes away. */
function beginRequest(thread: Thread, request: ToolRequest): Fact[] {
  const { actions, certain, tasks, questions } = readRequest(request);
  const facts: Fact[] = tasks ? [{ type: "tasks", tasks }] : [];
  if (questions) thread.form = { id: request.call_id, questions };
  thread.actions = [...thread.actions, ...actions];
  for (const action of actions) {
    if (!certain || action.kind !== "command" || LOOKS_AROUND.test(action.command)) continue;
    const { id, ...call } = action;
    thread.begun = [...thread.begun, { id, checksum: crc32(call.command) }].slice(-MAX_BEGUN);
    facts.push({ type: "tool", callId: id, call });
  }
  return facts;
}

function readItem(thread: Thread, item: Item): Fact[] {
  switch (item.type) {
    case "UserMessage": {
      const text = textIn(item.content);
      if (!text.startsWith(ASIDE_REPLY)) return [{ type: "user", text }];
      for (const aside of thread.asides)
        if (text.includes(aside.id.replace(/:(\d+)$/, '\\",$1]'))) aside.answered = true;
      return [];
    }
    case "AgentMessage": {
      // Not sooner, so that a form keeps its positions while it is being answered.
      if (item.questions?.length) thread.asides = thread.asides.filter((aside) => !aside.answered);
      for (const [position, { title, options }] of (item.questions ?? []).entries()) {
        const question = {
          text: title,
          options: (options ?? []).map((label) => ({ label })),
          multiple: false,
          freeText: true,
        };
        thread.asides.push({ id: `${item.id}:${position}`, question });
      }
      const text = textIn(item.content).trim();
      return text ? [{ type: "assistant", text }] : [];
    }
    case "Plan":
      thread.plan = { id: item.id, text: item.text };
      return [];
    case "CommandExecution": {
      const checksum = crc32(commandOf(item));
      const same = thread.begun.filter((command) => command.checksum === checksum);
      const begun = same.findLast((command) => !command.closed) ?? same.at(-1);
      if (!begun) return finishedCall(item.id, commandCall(item), item.status, item.aggregated_output);
      thread.begun = thread.begun.filter((command) => command !== begun);
      return begun.closed ? [] : [resultOf(begun.id, item.status, item.aggregated_output)];
    }
    case "FileChange":
      return changeCalls(item.changes).flatMap((call, position) =>
        finishedCall(`${item.id}:${position}`, call, item.status, item.stderr),
      );
    case "McpToolCall": {
      const call = {
        kind: "other",
        name: `${item.server}.${item.tool}`,
        input: JSON.stringify(item.arguments ?? {}),
      } as const;
      return finishedCall(item.id, call, item.status, item.error?.message);
    }
    case "WebSearch":
      return finishedCall(item.id, { kind: "other", name: "Web search", input: item.query });
    case "ImageView":
      return finishedCall(item.id, { kind: "read", path: item.path });
    case "SubAgentActivity":
      if (!thread.subagents.includes(item.agent_thread_id)) thread.subagents.push(item.agent_thread_id);
      return item.kind === "started" ? finishedCall(item.id, { kind: "subagent", description: item.agent_path }) : [];
    case "ContextCompaction":
      return [{ type: "compacted" }];
    case "Reasoning":
    case "EnteredReviewMode":
    case "ExitedReviewMode":
    case "CollabAgentToolCall":
    case "HookPrompt":
      return [];
    default:
      return SKIPPED;
  }
}
