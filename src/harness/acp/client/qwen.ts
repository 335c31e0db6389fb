// What Qwen Code adds to the protocol.
import type { SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk";
import type { Question, QuestionAnswer } from "../../../core/prompt.ts";
import type { Tokens } from "../../../core/usage.ts";
import { recordsForward } from "../../shared/jsonl.ts";
import { inputOf, textOf } from "./tool-calls.ts";

/** Its questions then come as permission requests, which unlike its forms take free text and may be skipped. */
export const QWEN_CAPABILITIES = { "qwen.structuredQuestions": true };

/** They bracket a turn that it begins by itself, as when a subagent has finished in the background. */
export const OWN_TURN = { start: "_qwencode/start_turn", end: "_qwencode/end_turn" };

interface QwenQuestion {
  header?: string;
  question: string;
  options?: Question["options"];
  multiSelect?: boolean;
}

export function questionsIn(tool: ToolCallUpdate): Question[] | undefined {
  if (tool._meta?.toolName !== "ask_user_question") return undefined;
  return (inputOf(tool).questions as QwenQuestion[] | undefined)?.map(({ header, question, options, multiSelect }) => ({
    header,
    text: question,
    options: options?.map(({ label, description }) => ({ label, description })) ?? [],
    multiple: multiSelect ?? false,
    freeText: true,
  }));
}

/** The words of each answer, by its question's position. */
export function answersFor(questions: Question[], answers: QuestionAnswer[]): Record<number, string> {
  const words = answers.map(({ picks, text }, position) =>
    [...picks.map((pick) => questions[position]?.options[pick]?.label), text].filter(Boolean).join(", "),
  );
  return Object.fromEntries([...words.entries()].filter(([, given]) => given));
}

/** It reports each response as it ends, and counts cached tokens as input too. */
export function tokensIn({ _meta }: SessionUpdate): Tokens | undefined {
  if (!_meta?.usage) return undefined;
  const { inputTokens, outputTokens, cachedReadTokens } = _meta.usage as Record<string, number>;
  return tokensOf(inputTokens, outputTokens, cachedReadTokens);
}

/** The responses of a subagent in the background are only in its own log, which the call that started it names. */
export function* tokensInBackground(tool: ToolCallUpdate): Generator<Tokens> {
  const log = /^output_file: (.+\.jsonl) /m.exec(textOf(tool))?.[1];
  for (const { usageMetadata } of log ? recordsForward<{ usageMetadata?: Record<string, number> }>(log) : []) {
    if (!usageMetadata) continue;
    yield tokensOf(
      usageMetadata.promptTokenCount,
      usageMetadata.candidatesTokenCount,
      usageMetadata.cachedContentTokenCount,
    );
  }
}

function tokensOf(prompt = 0, output = 0, cacheRead = 0): Tokens {
  return { input: prompt - cacheRead, output, cacheRead, cacheWrite: 0 };
}

export function startsInBackground({ rawOutput }: ToolCallUpdate): boolean {
  const { type, status } = (rawOutput ?? {}) as Record<string, unknown>;
  return type === "task_execution" && status === "background";
}

/** The request that stops a subagent in the background, which outlives a cancelled turn. */
export function stopInBackground(
  sessionId: string | undefined,
  tool: ToolCallUpdate,
): [method: string, params: object] {
  const taskId = /^task_id: (\S+)/m.exec(textOf(tool))?.[1];
  return ["qwen/control/session/task/cancel", { sessionId, taskId, taskKind: "agent" }];
}

/** The call whose background work this update says has ended. */
export function endedInBackground({ _meta }: SessionUpdate): string | undefined {
  if (_meta?.source !== "background_task_completed" && _meta?.source !== "background_notification") return undefined;
  return (_meta.backgroundTask as { toolUseId?: string } | undefined)?.toolUseId;
}
