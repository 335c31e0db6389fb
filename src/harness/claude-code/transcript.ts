import { crc32 } from "node:zlib";
import type { AgentEvent } from "../../core/events.ts";
import type { Fact } from "../../core/harness.ts";
import { PERMISSION_MODES } from "../../core/session.ts";
import { gist } from "../../core/typed-text.ts";
import {
  asWritten,
  type Block,
  blocksOf,
  INTERRUPTION,
  promptIn,
  type ToolUse,
  type TranscriptRecord,
  tagged,
  textOf,
  toolUsesIn,
} from "./records.ts";
import { type NumberedTask, tasksAfter } from "./tasks.ts";
import { PLAN_TOOL, QUESTION_TOOL, toolCallOf, words } from "./tool-calls.ts";

/** Calls that reach people as a prompt or a task list, or are of no interest to them. */
const UNREPORTED_TOOLS = new RegExp(
  `^(${QUESTION_TOOL}|${PLAN_TOOL}|Task(Create|Update|List|Get)|TodoWrite|ToolSearch)$`,
);
const PLAN_FILE = /\/\.claude\/plans\/[^/]+\.md$/;
/** Records that hold nothing to report. Any other kind that no reader knows is counted as skipped. */
const BOOKKEEPING =
  /^(attachment|api-request.*|file-history-.*|mode|last-prompt|.*-title|agent-name|summary|progress|tools-used|call-started|declined-call|cost-state|atis-latch)$/;
/** The "model" of a reply that Claude Code wrote itself. */
const SYNTHETIC = "<synthetic>";

/** Small plain JSON: what a reader needs to carry on. */
export interface TranscriptState {
  /** Records older than this are history. */
  since: number;
  /** Past the history. A fork copies it, records without a time included. */
  current: boolean;
  turnOpen: boolean;
  /** Subagents that still ran when the last turn ended. */
  backgroundAgents: number;
  /** The calls without a result, by id, and whether each was reported. */
  open: Record<string, boolean>;
  /** The checksum of each message in Claude Code's own queue. */
  queue: number[];
  /** How many of Claude Code's own commands have been logged. */
  commands: number;
  tasks: NumberedTask[];
  settings: { model?: string; effort?: string; permissionMode?: string };
  /** Why no request can succeed, where the log has said so. */
  failure?: string;
}

export function initialState(since: number, tasks: NumberedTask[] = []): TranscriptState {
  return {
    since,
    current: false,
    turnOpen: false,
    backgroundAgents: 0,
    open: {},
    queue: [],
    commands: 0,
    tasks,
    settings: {},
  };
}

/** Turns one transcript's records into facts. It touches no file. */
export class TranscriptReader {
  readonly state: TranscriptState;
  /** The calls without a result, oldest first. They can be large, so the state holds only their ids. */
  readonly pending = new Map<string, ToolUse>();

  /** `earlier` gives the records read before, newest first, in which the open calls are found again. */
  constructor(state: TranscriptState, earlier: Iterable<TranscriptRecord> = []) {
    this.state = structuredClone(state);
    const ids = Object.keys(state.open);
    const found = new Map<string, ToolUse>();
    for (const record of ids.length > 0 ? earlier : []) {
      for (const use of toolUsesIn(record)) if (use.id in state.open) found.set(use.id, use);
      if (found.size === ids.length) break;
    }
    for (const use of ids.flatMap((id) => found.get(id) ?? [])) this.pending.set(use.id, use);
  }

  isQueued(text: string): boolean {
    return this.state.queue.includes(checksum(text));
  }

  take(record: TranscriptRecord): Fact[] {
    if (record.timestamp) {
      if (isHistory(record, this.state.since)) return [];
      this.state.current = true;
    }
    if (!this.state.current) return [];

    const prompt = promptIn(record);
    if (prompt !== undefined) {
      this.state.turnOpen = true;
      return [...this.#settings({ permissionMode: record.permissionMode }), { type: "user", text: prompt }];
    }
    switch (record.type) {
      case "assistant":
        return this.#response(record);
      case "user":
        return this.#report(record);
      case "system":
        return this.#system(record);
      case "queue-operation":
        return this.#queue(record);
      case "permission-mode":
        return this.#settings({ permissionMode: record.permissionMode });
      default:
        return BOOKKEEPING.test(words(record.type)) ? [] : [{ type: "skipped" }];
    }
  }

  #response(record: TranscriptRecord): Fact[] {
    const { id, model, usage, content } = record.message ?? {};
    const text = textOf(content);
    if (record.isApiErrorMessage) return this.#failure(record, text);
    if (model === SYNTHETIC) return [];

    this.state.turnOpen = true;
    const facts = this.#settings({ model: record.requestedModel ?? model, effort: record.effort });
    if (id && model && usage) {
      const { input_tokens: input = 0, output_tokens: output = 0 } = usage;
      const cache = {
        cacheRead: usage.cache_read_input_tokens ?? 0,
        cacheWrite: usage.cache_creation_input_tokens ?? 0,
      };
      facts.push({ type: "usage", responseId: id, model, tokens: { input, output, ...cache } });
    }
    if (text.trim()) facts.push({ type: "assistant", text });
    for (const use of toolUsesIn(record)) {
      const draftsPlan = use.name !== "Bash" && (record.namesPlanFile || PLAN_FILE.test(words(use.input.file_path)));
      const reported = !draftsPlan && !UNREPORTED_TOOLS.test(use.name);
      this.pending.set(use.id, use);
      this.state.open[use.id] = reported;
      if (reported) facts.push({ type: "tool", callId: use.id, call: toolCallOf(use) });
    }
    return facts;
  }

  #failure({ apiError, quotaLimits }: TranscriptRecord, error: string): Fact[] {
    if (apiError === "no_credential") this.state.failure = error;
    const resetsAt = quotaLimits?.resetsAt && quotaLimits.resetsAt * 1000;
    const limit = apiError === "usage_limit_reached" || resetsAt ? { resetsAt } : undefined;
    this.state.turnOpen = true;
    return this.endTurn({ outcome: "failed", error, limit });
  }

  /** What Claude Code itself tells the model in the user's name. */
  #report(record: TranscriptRecord): Fact[] {
    const text = textOf(record.message?.content);
    const facts = blocksOf(record.message?.content).flatMap((block) => this.#result(block, record));
    if (text.startsWith("<command-")) this.state.commands++;
    if (record.origin) this.state.turnOpen = true;
    if (INTERRUPTION.test(text)) facts.push(...this.endTurn({ outcome: "interrupted" }));
    const command = text.startsWith("<bash-input>") && tagged(text, "bash-input");
    if (command) facts.push({ type: "notice", level: "info", text: `Run in the pane: ${command}` });
    return facts;
  }

  #result({ tool_use_id: callId = "", is_error: failed, content }: Block, record: TranscriptRecord): Fact[] {
    const use = this.pending.get(callId);
    if (!use) return [];
    const reported = this.state.open[callId];
    this.pending.delete(callId);
    delete this.state.open[callId];
    if (reported) return [{ type: "tool_result", callId, ok: !failed, output: failed ? textOf(content) : undefined }];
    const tasks = !failed && tasksAfter(this.state.tasks, use, record.toolUseResult);
    if (!tasks) return [];
    this.state.tasks = tasks;
    return [{ type: "tasks", tasks: tasks.map(({ title, status }) => ({ title, status })) }];
  }

  #system({ subtype, content, level, pendingBackgroundAgentCount }: TranscriptRecord): Fact[] {
    if (subtype === "turn_duration") {
      this.state.backgroundAgents = pendingBackgroundAgentCount ?? 0;
      return this.endTurn({ outcome: "completed" });
    }
    if (subtype === "local_command") this.state.commands++;
    if (subtype === "compact_boundary") return [{ type: "compacted" }];
    const warns = (level === "warning" || level === "error") && typeof content === "string";
    return warns ? [{ type: "notice", level: "warning", text: content }] : [];
  }

  #queue({ operation, content }: TranscriptRecord): Fact[] {
    const { queue } = this.state;
    const sum = checksum(asWritten(words(content)));
    if (operation === "enqueue") queue.push(sum);
    else queue.splice(Math.max(0, queue.indexOf(sum)), 1);
    return [];
  }

  endTurn(end: Omit<AgentEvent & { type: "turn_end" }, "type">): Fact[] {
    if (!this.state.turnOpen) return [];
    this.state.turnOpen = false;
    this.state.open = {};
    this.pending.clear();
    return [{ type: "turn_end", ...end }];
  }

  /** Only changes are told: the mode is logged late and often, and must not undo a newer one. */
  #settings(told: TranscriptState["settings"]): Fact[] {
    const known = this.state.settings;
    const changed = Object.entries(told).filter(
      ([name, value]) => typeof value === "string" && value !== known[name as keyof typeof known],
    );
    if (changed.length === 0) return [];
    const change: TranscriptState["settings"] = Object.fromEntries(changed);
    Object.assign(known, change);
    const permissionMode = PERMISSION_MODES.find((mode) => mode === change.permissionMode);
    return [{ type: "settings", ...change, permissionMode }];
  }
}

export function isHistory({ timestamp = "" }: TranscriptRecord, since: number): boolean {
  return Date.parse(timestamp) < since;
}

function checksum(text: string): number {
  return crc32(gist(text));
}
