import { isDeepStrictEqual } from "node:util";
import { type Block, line } from "../core/document.ts";
import type { EventBody } from "../core/events.ts";
import type { Prompt } from "../core/prompt.ts";
import { formatTime, oneLine } from "../core/text.ts";
import type { ToolCall } from "../core/tool-call.ts";
import { clippedCode } from "./clip.ts";
import { promptBlocks } from "./prompt.ts";
import { taskBlocks, toolCallBlocks } from "./tool-call.ts";

const SETTLERS = { person: "", orchestrator: " by the orchestrator", paneward: " by paneward" };

/**
 * What a reader of the stream sees of an event: nothing, where the next one says it better.
 * Given the event that stands right above it, a permission does not repeat that one's command or diff.
 */
export function eventBlocks(event: EventBody, sessionName: string, above?: EventBody): Block[] {
  switch (event.type) {
    case "started":
      return [line(`${sessionName} ${event.resumed ? "resumed" : "started"}`, "muted")];
    case "user":
      return [
        line(
          `${event.typedInPane ? "Typed in the pane:" : "›"} ${oneLine(event.text.trim().replace(/\n\n.*/s, " …"), 300)}`,
          "muted",
        ),
      ];
    case "assistant":
      return [{ kind: "prose", text: event.text }];
    case "tool":
      return toolCallBlocks(event.call);
    case "tool_result":
      return event.ok ? [] : [line("The tool failed", "bad"), ...(event.output ? clippedCode(event.output) : [])];
    case "tasks":
      return taskBlocks(event.tasks);
    case "compacted":
      return [line("The conversation was compacted", "muted")];
    case "turn_end":
      return event.error ? [line(event.error, "bad")] : [];
    case "notice":
      return [line(event.text, event.level === "warning" ? "attention" : "muted")];
    case "prompt":
      return promptBlocks(above?.type === "tool" ? without(above.call, event.prompt) : event.prompt, sessionName);
    case "escalated":
      return [
        line(`This is yours to decide: ${event.reason}`, "attention"),
        ...promptBlocks(event.prompt, sessionName),
      ];
    case "settled":
      if (event.dropped) return [line(`No longer waiting: ${event.answer}`, "muted")];
      if (event.by === "pane") return [line("Answered in the pane", "muted")];
      return [line(`Answered${SETTLERS[event.by]}: ${oneLine(event.answer, 300)}`, "muted")];
    case "finished": {
      const reason = event.reason ? `: ${event.reason}` : "";
      if (event.outcome === "completed") return [line(`${sessionName} finished${reason}`, "good")];
      if (event.outcome === "failed") return [line(`${sessionName} failed${reason}`, "bad")];
      return [line(`${sessionName} was interrupted${reason}`, "attention")];
    }
    case "paused": {
      const until = event.until === null ? "" : ` until ${formatTime(event.until)}`;
      return [line(`${sessionName} is paused by a usage limit${until}`, "attention")];
    }
    case "suspended":
      return [line(`${sessionName} is suspended: ${event.reason}`, "muted")];
    case "ended":
      return [
        line(`${sessionName} ended: ${event.reason}`, "heading"),
        ...(event.lastLines ? clippedCode(event.lastLines) : []),
      ];
    default:
      return event.blocks;
  }
}

function without(shown: ToolCall, prompt: Prompt): Prompt {
  if (prompt.kind !== "permission") return prompt;
  const wanted = prompt.calls.flatMap((call) => toolCallBlocks(call, { toApprove: true }));
  return isDeepStrictEqual(wanted, toolCallBlocks(shown)) ? { ...prompt, calls: [] } : prompt;
}
