import type { Act, ScriptedQuestion, Step } from "../core/stage.ts";
import type { Task } from "../core/tool-call.ts";

// Short ways to write a script. Spread one to add to it: `{ ...say("Done."), usage: { output: 9 } }`.

export const say = (text: string): Step => ({ kind: "say", text });
export const ask = (...questions: ScriptedQuestion[]): Act => ({ kind: "ask", questions });
export const plan = (text: string): Act => ({ kind: "plan", plan: text });
export const run = (command: string): Act => ({ kind: "run", command, permission: false });
export const runWithPermission = (command: string): Act => ({ kind: "run", command, permission: true });
export const write = (path: string, content: string): Act => ({ kind: "write", path, content });
export const edit = (path: string, before: string, after: string): Act => ({ kind: "edit", path, before, after });
export const read = (path: string): Act => ({ kind: "read", path });
export const tasks = (...list: Task[]): Act => ({ kind: "tasks", tasks: list });
export const subagent = (description: string, prompt: string): Act => ({ kind: "subagent", description, prompt });
export const parallel = (...acts: Act[]): Step => ({ kind: "parallel", acts });
export const apiError = (status: number, message: string): Step => ({ kind: "error", status, message });
export const usageLimit = (resetsAt: number): Step => ({ kind: "limit", resetsAt });

export function call(name: string, input: Record<string, unknown> | string): Step {
  return { kind: "raw", parts: [{ type: "call", name, input }] };
}

/** A step whose request hangs, which keeps the agent working, until `release` is called. */
export function held(step: Step): Step & { release(): void } {
  const { promise, resolve } = Promise.withResolvers<void>();
  return { ...step, heldUntil: promise, release: resolve };
}
