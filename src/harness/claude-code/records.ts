import { unguard } from "./message-text.ts";

/** The fields of a transcript line that are read. Any of them may be missing. */
export interface TranscriptRecord {
  type?: string;
  subtype?: string;
  timestamp?: string;
  cwd?: string;
  isMeta?: boolean;
  isSidechain?: boolean;
  isCompactSummary?: boolean;
  origin?: { kind?: string };
  permissionMode?: string;
  effort?: string;
  requestedModel?: string;
  namesPlanFile?: string;
  message?: { id?: string; model?: string; content?: Content; usage?: Record<string, number> };
  toolUseResult?: { task?: { id?: string } };
  attachment?: { type?: string; prompt?: Content; commandMode?: string; origin?: { kind?: string } };
  isApiErrorMessage?: boolean;
  apiError?: string;
  quotaLimits?: { resetsAt?: number };
  pendingBackgroundAgentCount?: number;
  operation?: string;
  content?: string;
  level?: string;
  aiTitle?: string;
  customTitle?: string;
}

export type Content = string | Block[];

export interface Block {
  type?: string;
  text?: string;
  id?: string;
  name?: string;
  input?: Record<string, unknown>;
  tool_use_id?: string;
  is_error?: boolean;
  content?: Content;
}

export interface ToolUse {
  id: string;
  name: string;
  input: Record<string, unknown>;
}

/** How Claude Code wraps what it logs as a user's message and no person wrote. */
const WRAPPER = /^<(command-(name|message)|local-command-\w+|bash-(input|stdout|stderr)|task-notification)>/;
export const INTERRUPTION = /^\[Request interrupted by user[^\]]*\]$/;

export function blocksOf(content: Content | undefined): Block[] {
  if (typeof content === "string") return [{ type: "text", text: content }];
  return Array.isArray(content) ? content.filter((block) => block instanceof Object) : [];
}

export function textOf(content: Content | undefined): string {
  return blocksOf(content)
    .flatMap(({ type, text }) => (type === "text" && typeof text === "string" ? text : []))
    .join("\n");
}

export function toolUsesIn({ type, message }: TranscriptRecord): ToolUse[] {
  return blocksOf(type === "assistant" ? message?.content : undefined).flatMap(({ type, id, name, input }) =>
    type === "tool_use" && id && name ? { id, name, input: input ?? {} } : [],
  );
}

/** The words of a message that someone sent, as they wrote them; undefined for any other record. */
export function promptIn(record: TranscriptRecord): string | undefined {
  const { type, attachment, origin, message } = record;
  if (attachment?.type === "queued_command") {
    const sent = attachment.origin ? attachment.origin.kind === "human" : attachment.commandMode === "prompt";
    return sent ? asWritten(textOf(attachment.prompt)) : undefined;
  }
  if (type !== "user" || record.isMeta || record.isCompactSummary || record.isSidechain) return undefined;
  const text = textOf(message?.content);
  if (!text || blocksOf(message?.content).some((block) => block.type === "tool_result")) return undefined;
  if (!origin) return WRAPPER.test(text) || INTERRUPTION.test(text) ? undefined : asWritten(text);
  if (origin.kind !== "human") return undefined;
  return (text.startsWith("<command-") && !("promptSource" in record) && commandIn(text)) || asWritten(text);
}

/** The slash command that a `<command-name>` wrapper stands for. */
function commandIn(text: string): string | undefined {
  const [name, args = ""] = ["command-name", "command-args"].map((tag) => tagged(text, tag));
  return name && `${name} ${args}`.trim();
}

export function tagged(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start >= 0 && end > start ? text.slice(start + tag.length + 2, end) : undefined;
}

export function asWritten(logged: string): string {
  return unguard(logged.replace(/<pasted_content id="\w+">\n|\n<\/pasted_content id="\w+">/g, "").trim());
}
