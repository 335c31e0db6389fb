import { randomUUID } from "node:crypto";
import type { ContentChunk, SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk";
import type { Fact } from "../../../core/harness.ts";
import { cut } from "../../../core/text.ts";
import type { Tokens } from "../../../core/usage.ts";
import { endedInBackground, startsInBackground, tokensIn, tokensInBackground } from "./qwen.ts";
import { callsOf, inputOf, tasksOf, textOf } from "./tool-calls.ts";

const FAILURE_LENGTH = 4000;

export interface Audience {
  tell(fact: Fact): void;
  /** The agent's words as they come, ahead of the fact that holds them whole. */
  stream(text: string): void;
}

interface Call {
  tool: ToolCallUpdate;
  /** The ids that it has been told under: one for each file that it changes. */
  told?: string[];
}

/** Turns an agent's stream of updates into facts. */
export class Transcript {
  model = "unknown";
  /** The calls whose subagents work on after the turn. */
  readonly background = new Map<string, ToolCallUpdate>();
  readonly #audience: Audience;
  readonly #calls = new Map<string, Call>();
  #words = "";
  #messageId: ContentChunk["messageId"];
  #contextWindow = 0;

  constructor(audience: Audience) {
    this.#audience = audience;
  }

  take(update: SessionUpdate): void {
    const tokens = tokensIn(update);
    if (tokens) this.#count(tokens, isOfSubagent(update));
    const ended = endedInBackground(update);
    if (ended) this.endBackground(ended);
    else if (!isOfSubagent(update)) this.#read(update);
    else if ("toolCallId" in update) this.#track(update).told = [];
  }

  /** All that is known of a call that the agent asks about: the request may only hold what has changed. */
  asked(update: ToolCallUpdate): ToolCallUpdate {
    const call = this.#track(update);
    this.#announce(call);
    this.flush();
    return call.tool;
  }

  endBackground(callId: string): void {
    const tool = this.background.get(callId);
    this.background.delete(callId);
    for (const tokens of tool ? tokensInBackground(tool) : []) this.#count(tokens, true);
  }

  /** Takes the words that have not been told yet. */
  takeWords(): string {
    const words = this.#words.trim();
    if (this.#words) this.#audience.stream("\n");
    this.#words = "";
    return words;
  }

  flush(): void {
    const text = this.takeWords();
    if (text) this.#audience.tell({ type: "assistant", text });
  }

  /** A sum over many responses says nothing about the size of the context, so it is counted like a subagent's. */
  countTurn(tokens: Tokens | undefined): void {
    if (tokens) this.#count(tokens, true);
  }

  #read(update: SessionUpdate): void {
    const { tell } = this.#audience;
    switch (update.sessionUpdate) {
      case "agent_message_chunk":
        this.#hear(update);
        break;
      case "tool_call":
      case "tool_call_update":
        this.#follow(update);
        break;
      case "plan":
        tell({ type: "tasks", tasks: update.entries.map(({ content, status }) => ({ title: content, status })) });
        break;
      case "usage_update":
        if (update.size !== this.#contextWindow) tell({ type: "settings", contextWindow: update.size });
        this.#contextWindow = update.size;
        break;
      case "notice": {
        const text = [update.title, update.description].filter(Boolean).join("\n");
        tell({ type: "notice", level: update.severity === "info" ? "info" : "warning", text });
        break;
      }
    }
  }

  #hear({ content, messageId }: ContentChunk): void {
    const text = content.type === "text" ? content.text : `[${"uri" in content ? content.uri : content.type}]`;
    if (!text) return;
    if (messageId !== this.#messageId) this.flush();
    this.#messageId = messageId;
    this.#words += text;
    this.#audience.stream(text);
  }

  /** A pending call's input may be half written, so it is told once it runs or is asked about. */
  #follow(update: ToolCallUpdate): void {
    const { tell } = this.#audience;
    if (update.status === "pending") this.flush();
    if (!update.status && !update.title && !this.#calls.has(update.toolCallId)) return;
    const call = this.#track(update);
    const { tool } = call;
    if (!tool.status || tool.status === "pending") return;
    this.#announce(call);
    if (tool.status === "in_progress") return;

    this.#calls.delete(tool.toolCallId);
    const ok = tool.status === "completed";
    const output = ok ? undefined : cut(textOf(tool), FAILURE_LENGTH);
    for (const callId of call.told ?? []) tell({ type: "tool_result", callId, ok, output });
    const tasks = ok && tasksOf(tool);
    if (tasks) tell({ type: "tasks", tasks });
    if (startsInBackground(tool)) this.background.set(tool.toolCallId, tool);
  }

  #track(update: ToolCallUpdate): Call {
    const call = this.#calls.get(update.toolCallId) ?? { tool: update };
    call.tool = { ...call.tool, ...Object.fromEntries(Object.entries(update).filter(([, value]) => value != null)) };
    this.#calls.set(update.toolCallId, call);
    return call;
  }

  /** Plans, questions and tasks have events of their own. */
  #announce(call: Call): void {
    const { tool } = call;
    if (call.told) return;
    this.flush();
    const calls = tool.kind === "switch_mode" || inputOf(tool).questions || tasksOf(tool) ? [] : callsOf(tool);
    call.told = calls.map((each, index) => {
      const callId = index === 0 ? tool.toolCallId : `${tool.toolCallId}-${index}`;
      this.#audience.tell({ type: "tool", callId, call: each });
      return callId;
    });
  }

  #count(tokens: Tokens, subagent: boolean): void {
    this.#audience.tell({ type: "usage", responseId: randomUUID(), model: this.model, tokens, subagent });
  }
}

/** Qwen Code and OpenCode each mark what a subagent says and does in their own way. */
function isOfSubagent({ _meta }: SessionUpdate): boolean {
  return Boolean(_meta?.parentToolCallId ?? _meta?.["opencode/child-session"]);
}
