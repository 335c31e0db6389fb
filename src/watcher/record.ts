import type { AgentEvent } from "../core/events.ts";
import type { Fact } from "../core/harness.ts";
import type { Request } from "../core/request.ts";
import { maskEvent } from "../core/secrets.ts";
import { gist, holdsMessage } from "../core/typed-text.ts";
import { sqliteCode } from "../store/database.ts";
import { complain } from "./complain.ts";
import type { Ledger } from "./ledger.ts";
import { grants } from "./memory.ts";

const SQLITE_CONSTRAINT = 19;

/**
 * Writes what the log told, inside a commit. Returns the facts that `typing`, the request in hand,
 * may take as signs of its own effect: all but the echoes of other requests.
 */
export function recordFacts(ledger: Ledger, facts: Fact[], typing: Request | null): Fact[] {
  return facts.filter((fact) => {
    try {
      return recordFact(ledger, fact, typing);
    } catch (error) {
      // A failing store is waited for. A log's record that has changed its shape would be tried in vain for ever.
      if (!(error instanceof TypeError) && sqliteCode(error) !== SQLITE_CONSTRAINT) throw error;
      complain(error);
      return recordFact(ledger, { type: "skipped" }, typing);
    }
  });
}

function recordFact(ledger: Ledger, fact: Fact, typing: Request | null): boolean {
  if (fact.type === "user") return recordMessage(ledger, fact, typing);
  if (fact.type === "skipped") ledger.remember({ skipped: ledger.memory.skipped + 1 });
  else if (fact.type === "usage") ledger.store.usage.record(ledger.id, fact);
  else if (fact.type === "settings") {
    const { type: _, ...settings } = fact;
    ledger.update(Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined)));
  } else recordEvent(ledger, fact);
  return true;
}

export function recordEvent(ledger: Ledger, event: AgentEvent): void {
  ledger.emit(event);
  if (event.type === "assistant" || event.type === "tool") ledger.remember({ active: true, limit: null });
  if (event.type === "tasks") ledger.update({ tasks: maskEvent(event).tasks });
  if (event.type === "turn_end") {
    // A turn in which nothing was asked or done, such as a compaction, finishes no job.
    const ending = ledger.memory.active && !event.limit ? { outcome: event.outcome, reason: event.error } : null;
    ledger.remember({ turnOpen: false, ending, limit: event.limit ?? null });
    grants(ledger.store).delete(ledger.id);
  }
}

function recordMessage(ledger: Ledger, { text }: { text: string }, typing: Request | null): boolean {
  const echoed = requestsEchoedBy(ledger, text);
  for (const request of echoed) {
    if (request.id === typing?.id) ledger.remember({ echoed: request.id });
    else ledger.store.inbox.mark(request, "delivered");
  }
  // Some harnesses log an answer or a review as a message.
  const ours = echoed.length > 0 || (typing !== null && typing.intent.kind !== "message");
  ledger.emit(ours ? { type: "user", text } : { type: "user", text, typedInPane: true });
  ledger.remember({ turnOpen: true, active: true, ending: null, limit: null });
  return echoed.length === 0 || echoed.some((request) => request.id === typing?.id);
}

/** The oldest begun message with just these words; else those within them, since harnesses join queued messages. */
function requestsEchoedBy(ledger: Ledger, text: string): Request[] {
  const begun = ledger.store.inbox.open(ledger.id).flatMap((request) => {
    const { intent, status, checkpoint, id } = request;
    const inPane = status === "queued" || status === "typing" || checkpoint !== null;
    return intent.kind === "message" && inPane && id !== ledger.memory.echoed
      ? [{ request, sent: intent.text, words: gist(intent.text) }]
      : [];
  });
  let rest = gist(text);
  const exact = begun.find(({ words }) => words === rest);
  if (exact) return [exact.request];
  return begun.flatMap(({ request, sent, words }) => {
    if (!rest.includes(words) || !holdsMessage(text, sent)) return [];
    rest = rest.replace(words, "");
    return [request];
  });
}
