import type { AgentEvent } from "../../core/events.ts";
import type { Fact } from "../../core/harness.ts";
import { inert } from "../../core/typed-text.ts";
import { failureOf, type ToolPart, tasksOf, toolCalls } from "./tools.ts";

/** A row of `session_message`. */
export interface Row {
  id: string;
  seq: number;
  type: string;
  data: {
    time: { created: number; streamed?: number; completed?: number };
    text?: string;
    agent?: string;
    model?: { providerID: string; id: string };
    content?: (ToolPart | { type: "text" | "reasoning"; text: string })[];
    finish?: string;
    status?: string;
    outcome?: string;
    cost?: number;
    tokens?: { input: number; output: number; reasoning: number; cache: { read: number; write: number } };
    error?: ProviderError;
    retry?: { attempt: number; error: ProviderError };
    metadata?: { shellID?: string; childID?: string };
  };
}

interface ProviderError {
  type: string;
  message: string;
  retryAfterMs?: number;
  response?: { body: string };
}

/** All that must be remembered between one conversation's rows. */
export interface Thread {
  /** The last row that is finished with. */
  seq: number;
  /** What has been told of the row after it, which changes in place. */
  told: string[];
  /** The plan agent's closing words. They are a plan if the turn ends on them, and a reply if it goes on. */
  plan?: { id: string; text: string; presented?: boolean };
  /** This turn is a review, whose result is no plan. */
  reviewing?: boolean;
  /** When a step was cut short, while no later row has been read. */
  abortedAt?: number;
  /** Background work by its id, until its end has been reported to the agent. */
  jobs: Record<string, "shell" | "subagent">;
}

const SILENT_ROWS = ["agent-switched", "model-switched", "location-switched", "system", "skill", "shell"];
const OUTCOMES: Record<string, "completed" | "interrupted"> = { succeeded: "completed", interrupted: "interrupted" };
const LIMIT = /^provider\.(quota|.*-limit)$/;
const REVIEW_PROMPT = /^You are a code reviewer\b/;

export function threadAfter(seq: number): Thread {
  return { seq, told: [], jobs: {} };
}

/**
 * Tells what is new in the rows that follow `thread.seq`, and moves the thread on. A row that is still changing
 * is read again next time, unless it is older than `lastStep`, the newest model step or turn end.
 */
export function readRows(thread: Thread, rows: Row[], lastStep: number): Fact[] {
  const facts: Fact[] = [];
  for (const row of rows) {
    const changing = row.seq >= lastStep && mayChange(row);
    const told = new Set(thread.told);
    for (const [key, fact] of factsOf(thread, row, changing)) if (!told.has(key) && told.add(key)) facts.push(fact);
    thread.told = changing ? [...told] : [];
    if (changing) break;
    thread.seq = row.seq;
  }
  return facts;
}

/** A "no" in one of the TUI's dialogs ends the turn without a row to say so. Call it once nothing runs any more. */
export function endAbortedTurn(thread: Thread): Fact[] {
  if (thread.told.includes("turn end")) return [];
  thread.told.push("turn end");
  return [{ type: "turn_end", outcome: "interrupted" }];
}

function mayChange({ type, data }: Row): boolean {
  if (type === "compaction") return data.status === "running";
  // A failed step may be started again in the same row.
  return type === "assistant" && (data.time.completed === undefined || data.error !== undefined);
}

/** Each fact comes with a key that stays the same while the row changes. */
function* factsOf(thread: Thread, row: Row, changing: boolean): Generator<[string, Fact]> {
  const { type, data } = row;
  const { plan } = thread;
  thread.abortedAt = data.error?.type === "aborted" ? data.time.completed : undefined;
  if (plan && !plan.presented && type === "idle" && data.outcome === "succeeded") plan.presented = true;
  else if (plan && ["user", "assistant", "idle"].includes(type)) {
    if (!plan.presented) yield ["earlier reply", { type: "assistant", text: plan.text }];
    if (!plan.presented || type !== "idle") thread.plan = undefined;
  }

  if (type === "assistant") yield* stepFacts(thread, row, changing);
  else if (type === "user") {
    thread.reviewing = REVIEW_PROMPT.test(data.text ?? "");
    yield [type, { type, text: thread.reviewing ? "/review" : inert(data.text ?? "").trim() }];
  } else if (type === "idle") yield [type, turnEnd(row)];
  else if (type === "synthetic") delete thread.jobs[data.metadata?.shellID ?? data.metadata?.childID ?? ""];
  else if (type === "compaction") {
    if (data.status === "completed") yield [type, { type: "compacted" }];
    if (data.error)
      yield [type, { type: "notice", level: "warning", text: `Compaction failed: ${data.error.message}` }];
  } else if (!SILENT_ROWS.includes(type)) yield [type, { type: "skipped" }];

  if (data.tokens && data.model) {
    const { input, output, reasoning, cache } = data.tokens;
    yield [
      `usage ${data.time.completed}`,
      {
        type: "usage",
        responseId: row.id,
        model: `${data.model.providerID}/${data.model.id}`,
        tokens: { input, output: output + reasoning, cacheRead: cache.read, cacheWrite: cache.write },
        // OpenCode writes 0 for a model that it has no price for.
        ...(data.cost && { usd: data.cost }),
      },
    ];
  }
}

function* stepFacts(thread: Thread, { id, data }: Row, changing: boolean): Generator<[string, Fact]> {
  const parts = data.content ?? [];
  const mayBePlan = data.agent === "plan" && !thread.reviewing && !parts.some(({ type }) => type === "tool");
  if (mayBePlan && !data.error) {
    const text = parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n\n");
    if (!changing && text.trim()) thread.plan = { id, text };
  } else {
    for (const [position, part] of parts.entries()) {
      // A text is empty until it has ended, which some providers say only after the calls that follow it.
      if (part.type === "text" && part.text === "" && changing && data.time.streamed === undefined) break;
      if (part.type === "text" && part.text.trim()) yield [`text ${position}`, { type: "assistant", text: part.text }];
      if (part.type === "tool") yield* toolFacts(thread, part);
    }
  }
  if (data.retry) {
    yield ["retry", { type: "notice", level: "warning", text: `OpenCode is retrying: ${data.retry.error.message}` }];
  }
}

function* toolFacts(thread: Thread, part: ToolPart): Generator<[string, Fact]> {
  const { id, name, state } = part;
  // A question is told as a prompt.
  if (state.status === "streaming" || name === "question") return;
  if (name === "todowrite") {
    if (state.status === "completed") yield [id, { type: "tasks", tasks: tasksOf(part) }];
    return;
  }
  for (const [position, call] of toolCalls(part).entries()) {
    yield [`${id} ${position}`, { type: "tool", callId: id, call }];
  }
  if (state.status === "running") return;
  const output = failureOf(part);
  yield [`${id} result`, { type: "tool_result", callId: id, ok: output === undefined, ...(output && { output }) }];
  const job = state.metadata?.shellID ?? state.metadata?.sessionID;
  if (job && output === undefined && state.metadata?.status === "running")
    thread.jobs[job] = name === "shell" ? "shell" : "subagent";
}

function turnEnd({ data: { outcome = "", error, time } }: Row): AgentEvent {
  const ending = { type: "turn_end", outcome: OUTCOMES[outcome] ?? "failed" } as const;
  if (!error) return ending;
  const limit = LIMIT.test(error.type) && { limit: { resetsAt: resetTime(error, time.created) } };
  const advice = error.type === "provider.auth" ? " (run `opencode auth login`)" : "";
  return { ...ending, error: error.message + advice, ...limit };
}

function resetTime({ response, retryAfterMs }: ProviderError, failedAt: number): number | undefined {
  const stated = Date.parse(/"resetsAt"\s*:\s*"([^"]+)"/.exec(response?.body ?? "")?.[1] ?? "");
  return stated || (retryAfterMs === undefined ? undefined : failedAt + retryAfterMs);
}
