import type { JournalEvent } from "../../core/events.ts";
import type { Session } from "../../core/session.ts";
import { invoke } from "../../operations/invoke.ts";
import type { Context } from "../../operations/operation.ts";
import { ensureWatcher } from "../../operations/revive.ts";
import type { Call } from "../command-line/parse.ts";
import { printBlocks, printJson, STDOUT } from "./output.ts";

const WATCHER_CHECK_MS = 2000;

interface Page {
  id: string;
  name: string;
  events: JournalEvent[];
  more: boolean;
}

/** Prints page after page, up to `--limit` events. As JSON, each event is a line. */
export async function printEvents({ operation, input, own, json }: Call, context: Context): Promise<void> {
  let after = Number(input.after ?? 0);
  let left = Number(input.limit ?? Number.POSITIVE_INFINITY);
  const print = async (page: Page): Promise<void> => {
    left -= page.events.length;
    after = page.events.at(-1)?.seq ?? after;
    if (page.events.length > 0) await (json ? printJson(...page.events) : printBlocks(STDOUT, operation.present(page)));
  };
  let page = (await invoke("events", input, context)) as Page;
  await print(page);
  while (page.more && left > 0) {
    page = (await invoke("events", { session: page.id, after, limit: input.limit && left }, context)) as Page;
    await print(page);
  }
  if (!own.follow) return;
  for await (const events of followSession(context, page.id, after, ({ state }) => state === "ended")) {
    await print({ ...page, events });
  }
}

/** Yields a session's new events, keeping its watcher alive, until none is left and `isOver` holds or the caller aborts. */
export async function* followSession(
  context: Context,
  sessionId: string,
  from: number,
  isOver: (session: Session) => boolean,
): AsyncGenerator<JournalEvent[]> {
  const { store, signal } = context;
  let after = from;
  let checkedAt = Date.now();
  const look = (): JournalEvent[] | "over" | "check" | undefined => {
    // The session is read first, so that the events that ended it cannot be missed.
    const session = store.sessions.get(sessionId);
    const { events } = store.journal.page({ sessionId, after });
    if (events.length > 0) return events;
    if (isOver(session)) return "over";
    return Date.now() - checkedAt > WATCHER_CHECK_MS ? "check" : undefined;
  };
  for (;;) {
    const found = await store.bell(sessionId).until(look, signal);
    if (found === undefined || found === "over" || signal?.aborted) return;
    if (found === "check") {
      await ensureWatcher(context, store.sessions.get(sessionId));
      checkedAt = Date.now();
    } else {
      after = found.at(-1)?.seq ?? after;
      yield found;
    }
  }
}
