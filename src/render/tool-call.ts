import { extname } from "node:path";
import { structuredPatch } from "diff";
import { type Block, line } from "../core/document.ts";
import { oneLine } from "../core/text.ts";
import type { Task, ToolCall } from "../core/tool-call.ts";
import { clippedCode } from "./clip.ts";

/** Beyond this many changed lines the search for a shortest diff costs more than it shows. */
const MAX_DIFF_EDITS = 1000;

const TASK_MARKS: Record<Task["status"], string> = { completed: "✓", in_progress: "▸", pending: "○" };

/** `toApprove` shows commands and their like in full: nobody should approve a part that they could not see. */
export function toolCallBlocks(call: ToolCall, { toApprove = false } = {}): Block[] {
  const code = (text: string, language?: string): Block[] =>
    toApprove ? [{ kind: "code", text, language }] : clippedCode(text, language);
  const brief = (text: string): Block => (toApprove ? line(text) : line(oneLine(text), "muted"));
  switch (call.kind) {
    case "edit":
      return [line(`Edit ${call.path}`), ...clippedCode(call.changes.map(unifiedDiff).join("\n"), "diff")];
    case "patch":
      return [line(`Edit ${call.path}`), ...clippedCode(call.diff, "diff")];
    case "write":
      return [line(`Write ${call.path}`), ...clippedCode(call.content, extname(call.path).slice(1))];
    case "command":
      return [line(call.description ? `Run: ${oneLine(call.description)}` : "Run"), ...code(call.command, "sh")];
    case "read":
      return [brief(`Read ${call.path}`)];
    case "search":
      return [brief(`Search for ${call.query}${call.path ? ` in ${call.path}` : ""}`)];
    case "fetch":
      return [brief(`Fetch ${call.url}`)];
    case "subagent":
      return [brief(`Subagent: ${call.description}`)];
    case "other":
      return toApprove ? [line(call.name), ...code(call.input)] : [brief(`${call.name} ${call.input}`)];
  }
}

export function taskBlocks(tasks: Task[]): Block[] {
  return tasks.map(({ title, status }) =>
    line(`${TASK_MARKS[status]} ${oneLine(title)}`, status === "completed" ? "muted" : undefined),
  );
}

/** A change is a fragment of its file, so its hunks carry no line numbers. */
function unifiedDiff({ before, after }: { before: string; after: string }): string {
  const ended = (text: string): string => (text === "" || text.endsWith("\n") ? text : `${text}\n`);
  const signed = (sign: string, text: string): string[] => text.split("\n").map((row) => sign + row);
  const patch = structuredPatch("", "", ended(before), ended(after), "", "", {
    context: 3,
    maxEditLength: MAX_DIFF_EDITS,
  });
  const hunks = patch?.hunks.map((hunk) => hunk.lines) ?? [[...signed("-", before), ...signed("+", after)]];
  return hunks.map((lines) => `@@\n${lines.join("\n")}`).join("\n");
}
