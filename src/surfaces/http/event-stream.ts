import type { Context as Exchange } from "hono";
import { streamSSE } from "hono/streaming";
import { PanewardError } from "../../core/errors.ts";
import type { Context } from "../../operations/operation.ts";
import { resolveSession } from "../../operations/resolve.ts";

/** Node's fetch and most proxies drop a response that stays silent for a few minutes. */
const KEEP_ALIVE_MS = 25_000;

/** One session's events from its first, or every session's from now, unless the request says where to resume. */
export function eventStream(c: Exchange, context: Context): Response {
  const { journal } = context.store;
  const reference = c.req.query("session");
  const sessionId = reference === undefined ? undefined : resolveSession(context, reference).id;
  const resumeAt = c.req.header("Last-Event-ID") || c.req.query("after");
  if (resumeAt !== undefined && !/^\d{1,15}$/.test(resumeAt)) {
    throw new PanewardError("usage", "Last-Event-ID and `after` take an event's seq, which is a whole number.");
  }
  const after = Number(resumeAt ?? (sessionId ? 0 : journal.head()));

  return streamSSE(c, async (stream) => {
    const gone = new AbortController();
    stream.onAbort(() => gone.abort());
    const keepAlive = setInterval(() => stream.write(":\n\n"), KEEP_ALIVE_MS);
    try {
      // A client that drops before its first event still learns where to resume.
      await stream.write(`id: ${after}\n\n`);
      for await (const batch of journal.follow({ sessionId, after }, gone.signal)) {
        for (const event of batch) await stream.writeSSE({ id: String(event.seq), data: JSON.stringify(event) });
      }
    } finally {
      clearInterval(keepAlive);
    }
  });
}
