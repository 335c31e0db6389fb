import { line } from "../../../core/document.ts";
import type { JournalEvent, Report } from "../../../core/events.ts";
import type { Route, Session } from "../../../core/session.ts";
import { eventBlocks } from "../../../render/events.ts";
import { conversationOf } from "../routes.ts";
import { isChatter, type Rank } from "./note.ts";
import type { Letter } from "./outbox.ts";

/** What a session's chat is told of an event, if anything. */
export function letterAbout(event: JournalEvent, session: Session, route: Route): Letter | undefined {
  const rank = rankOf(event, session, route);
  if (!rank || (session.digestEvery && isChatter({ rank }))) return undefined;
  if (event.type === "prompt" && event.prompt.audience === "orchestrator") {
    return { route, session, rank, blocks: [line(`The orchestrator is reviewing the ${event.prompt.kind}.`, "muted")] };
  }
  const promptId = "prompt" in event ? event.prompt.id : undefined;
  return { route, session, rank, promptId, blocks: eventBlocks(event, session.name) };
}

/** What a person did from the chat has been answered there already, so it is not repeated. */
function rankOf(event: JournalEvent, { origin, digestEvery }: Session, route: Route): Rank | undefined {
  switch (event.type) {
    case "started":
      return event.resumed || digestEvery || (origin.role === "person" && origin.route) ? undefined : "outcome";
    case "user":
      return event.typedInPane ? "words" : undefined;
    case "settled":
      return event.by === "person" ? undefined : "words";
    case "tool":
    case "tool_result":
    case "tasks":
    case "compacted":
      return "step";
    case "assistant":
    case "turn_end":
    case "suspended":
      return "words";
    case "notice":
      return event.level === "warning" ? "outcome" : "step";
    case "prompt":
      return ({ person: "prompt", orchestrator: "words", paneward: undefined } as const)[event.prompt.audience];
    case "escalated":
      return "prompt";
    case "finished":
    case "paused":
    case "ended":
    case "digest":
      return "outcome";
    default:
      if ((event.delegate && origin.agentSessionKey) || wasReplyIn(route, event)) return undefined;
      return event.urgent ? "outcome" : "words";
  }
}

function wasReplyIn(route: Route, { data }: Report): boolean {
  return data?.route !== undefined && conversationOf(data.route as Route) === conversationOf(route);
}
