import type { EventBody } from "../core/events.ts";
import type { Prompt } from "../core/prompt.ts";
import { oneLine } from "../core/text.ts";

/** How many failed commands and decisions are kept: the latest. */
const KEPT = 20;

/** What a stretch of a session's journal comes to. */
export interface Activity {
  /** Whether the agent said or did anything. */
  any: boolean;
  /** The paths that its own tools wrote. */
  written: string[];
  failedCommands: { command: string; lastLine: string }[];
  /** What paneward decided in a person's place. */
  decisions: string[];
  /** Failed commands and decisions that are too old to be listed. */
  leftOut: number;
}

/** `before` is read only for the calls and prompts whose outcome falls in `events`. */
export function activityIn(events: Iterable<EventBody>, before: Iterable<EventBody> = []): Activity {
  const open = new Map<string, EventBody>();
  const remember = (event: EventBody): void => {
    if (event.type === "tool") open.set(event.callId, event);
    else if (event.type === "prompt") open.set(event.prompt.id, event);
  };
  const take = (id: string): EventBody | undefined => {
    const event = open.get(id);
    open.delete(id);
    return event;
  };
  for (const event of before) remember(event);

  const activity: Activity = { any: false, written: [], failedCommands: [], decisions: [], leftOut: 0 };
  const written = new Set<string>();
  const keep = <Item>(list: Item[], item: Item): void => {
    if (list.push(item) <= KEPT) return;
    list.shift();
    activity.leftOut++;
  };
  for (const event of events) {
    remember(event);
    activity.any ||= ["assistant", "tool", "tool_result", "tasks"].includes(event.type);
    if (event.type === "tool_result") {
      const asked = take(event.callId);
      const call = asked?.type === "tool" ? asked.call : undefined;
      if (event.ok && (call?.kind === "edit" || call?.kind === "patch" || call?.kind === "write"))
        written.add(call.path);
      if (!event.ok && call?.kind === "command") {
        const lastLine = oneLine(event.output?.trim().split("\n").at(-1) ?? "");
        keep(activity.failedCommands, { command: oneLine(call.command), lastLine });
      }
    } else if (event.type === "settled") {
      const asked = take(event.promptId);
      const decided = event.by === "paneward" && !event.dropped;
      if (decided && asked?.type === "prompt" && asked.prompt.audience === "paneward") {
        keep(activity.decisions, `${subjectOf(asked.prompt)} → ${oneLine(event.answer)}`);
      }
    } else if ("blocks" in event && typeof event.data?.decision === "string") {
      keep(activity.decisions, oneLine(event.data.decision, 300));
    }
  }
  return { ...activity, written: [...written] };
}

function subjectOf(prompt: Prompt): string {
  if (prompt.kind === "plan") return `Plan: ${oneLine(prompt.plan.replace(/^#+\s*/gm, ""), 120)}`;
  return prompt.kind === "question" ? oneLine(prompt.questions.map(({ text }) => text).join(" ")) : prompt.kind;
}
