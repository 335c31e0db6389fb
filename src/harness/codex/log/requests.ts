import type { Question } from "../../../core/prompt.ts";
import type { Task, ToolCall } from "../../../core/tool-call.ts";
import { readPatch } from "./patch.ts";
import type { ToolRequest } from "./records.ts";
import { readScript, type Script } from "./script.ts";

/** Something that a model has asked for, and that may need an approval. */
export type Action = { id: string } & (
  | { kind: "command"; command: string; description?: string }
  | { kind: "patch"; calls: ToolCall[] }
  /** What it is shows only as the script runs. `spelledOut`: there may be nothing beyond the script's other actions. */
  | { kind: "computed"; script: string; spelledOut?: boolean }
);

export interface Request {
  actions: Action[];
  /** Whether every action will be taken, once. */
  certain: boolean;
  tasks?: Task[];
  questions?: Question[];
}

interface Input {
  cmd?: unknown;
  justification?: string;
  plan?: { step: string; status: Task["status"] }[];
  questions?: { header?: string; question: string; options?: Question["options"] }[];
}

const STATUSES: Task["status"][] = ["pending", "in_progress", "completed"];

/** Newer models reach their tools through a script; older ones call them directly. */
export function readRequest(request: ToolRequest): Request {
  const source = request.type === "function_call" ? request.arguments : request.input;
  const { calls, straight, plain } = asScript(request, source);
  const read: Request = { actions: [], certain: straight };
  let spelledOut = true;

  for (const [position, { name, input }] of calls.entries()) {
    const id = `${request.call_id}:${position}`;
    const { cmd, justification, plan, questions } = (input ?? {}) as Input;
    if (name === "exec_command" && typeof cmd === "string") {
      read.actions.push({ id, kind: "command", command: cmd, description: justification?.toString() });
    } else if (name === "apply_patch" && typeof input === "string") {
      read.actions.push({ id, kind: "patch", calls: readPatch(input) });
    } else if (name === "update_plan" && Array.isArray(plan)) {
      // Codex checks a call only after it has logged it.
      const isValid = plan.every(({ step, status }) => typeof step === "string" && STATUSES.includes(status));
      if (isValid) read.tasks = plan.map(({ step, status }) => ({ title: step, status }));
    } else if (name === "request_user_input" && Array.isArray(questions)) {
      read.questions = questions.map(({ header, question, options = [] }) => ({
        header,
        text: question,
        options: options.map(({ label, description }) => ({ label, description })),
        multiple: false,
        freeText: true,
      }));
    } else if (name === "exec_command" || name === "apply_patch") {
      spelledOut = false;
    }
  }
  if (!plain || !spelledOut) {
    read.actions.push({ id: `${request.call_id}:script`, kind: "computed", script: source, spelledOut });
  }
  return read;
}

export function isComputed(action: Action): action is Action & { kind: "computed" } {
  return action.kind === "computed";
}

function asScript({ type, name }: ToolRequest, source: string): Script {
  if (type === "custom_tool_call" && name === "exec") return readScript(source);
  return {
    calls: [{ name, input: type === "function_call" ? JSON.parse(source) : source }],
    straight: true,
    plain: true,
  };
}
