import { resolve } from "node:path";
import type { ToolCall as AcpToolCall, SessionUpdate, ToolCallContent, ToolKind } from "@agentclientprotocol/sdk";
import type { Block } from "../../core/document.ts";
import type { JournalEvent } from "../../core/events.ts";
import type { Session } from "../../core/session.ts";
import { oneLine } from "../../core/text.ts";
import type { ToolCall } from "../../core/tool-call.ts";
import { eventBlocks } from "../../render/events.ts";
import { toMarkdown } from "../../render/markdown.ts";
import { toolCallBlocks } from "../../render/tool-call.ts";

const KINDS: Record<ToolCall["kind"], ToolKind> = {
  edit: "edit",
  patch: "edit",
  write: "edit",
  command: "execute",
  read: "read",
  search: "search",
  fetch: "fetch",
  subagent: "think",
  other: "other",
};

export function updatesOf(event: JournalEvent, { name, cwd }: Session): SessionUpdate[] {
  switch (event.type) {
    case "user":
      return [{ sessionUpdate: "user_message_chunk", content: { type: "text", text: event.text } }];
    case "assistant":
      return [message(event.text)];
    case "tool":
      return [
        { sessionUpdate: "tool_call", toolCallId: event.callId, status: "in_progress", ...described(event.call, cwd) },
      ];
    case "tool_result": {
      const status = event.ok ? "completed" : "failed";
      const content = event.output ? [textContent(event.output)] : undefined;
      return [{ sessionUpdate: "tool_call_update", toolCallId: event.callId, status, content }];
    }
    case "tasks": {
      const entries = event.tasks.map(({ title, status }) => ({ content: title, status, priority: "medium" as const }));
      return [{ sessionUpdate: "plan", entries }];
    }
    // The turn's requests and its response tell these.
    case "started":
    case "prompt":
    case "escalated":
    case "turn_end":
    case "finished":
      return [];
    default: {
      const blocks = eventBlocks(event, name);
      return ["blocks" in event ? blocksUpdate(blocks) : aside(markdown(blocks))];
    }
  }
}

export function blocksUpdate(blocks: Block[]): SessionUpdate {
  return message(markdown(blocks));
}

/** paneward's own remarks go as thoughts, so that a client that prints only the reply leaves them out. */
export function aside(text: string): SessionUpdate {
  return { sessionUpdate: "agent_thought_chunk", content: { type: "text", text: `${text}\n` } };
}

export function described(call: ToolCall, cwd: string): Omit<AcpToolCall, "toolCallId"> {
  const path = "path" in call && call.path ? resolve(cwd, call.path) : undefined;
  const [heading] = toolCallBlocks(call);
  return {
    title: oneLine(call.kind === "command" ? call.command : heading && "text" in heading ? heading.text : call.kind),
    kind: KINDS[call.kind],
    locations: path ? [{ path }] : [],
    content: contentOf(call, path ?? cwd),
    rawInput: call,
  };
}

export function textContent(text: string): ToolCallContent {
  return { type: "content", content: { type: "text", text } };
}

export function markdown(blocks: Block[]): string {
  return toMarkdown(blocks, { command: "acc" });
}

function contentOf(call: ToolCall, path: string): ToolCallContent[] {
  if (call.kind === "write") return [{ type: "diff", path, newText: call.content }];
  if (call.kind === "patch") return [textContent(markdown([{ kind: "code", text: call.diff, language: "diff" }]))];
  if (call.kind !== "edit") return [];
  return call.changes.map(({ before, after }) => ({ type: "diff", path, oldText: before, newText: after }));
}

/** Clients join chunks as they are, so each message ends its paragraph. */
function message(text: string): SessionUpdate {
  return { sessionUpdate: "agent_message_chunk", content: { type: "text", text: `${text}\n\n` } };
}
