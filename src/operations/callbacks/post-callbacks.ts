import * as z from "zod/mini";
import { line } from "../../core/document.ts";
import { optional } from "../../core/schema.ts";
import type { Outgoing } from "../../store/deliveries.ts";
import type { Store } from "../../store/store.ts";
import { type CallbackPayload, callbacksIn, queueCallbacks, registrationsIn } from "../../watcher/duties/callbacks.ts";
import { defineOperation } from "../operation.ts";
import { receiversIn } from "./registration.ts";
import { postWebhook } from "./webhook.ts";

/** The waits double from one second, so the last try comes about 34 minutes after the first. */
const MAX_ATTEMPTS = 12;

type Callback = Outgoing<CallbackPayload>;

export default defineOperation({
  input: z.strictObject({
    session: optional(
      "Stay until this session's callbacks are settled. Without it, post what is due and return.",
      z.string(),
    ),
  }),
  output: z.object({}),
  examples: [],
  async run({ session }, { store, signal }) {
    const pending = (): Callback[] =>
      callbacksIn(store)
        .pending()
        .filter(({ sessionId }) => !session || sessionId === session);
    const due = (): Callback[] => pending().filter(({ dueAt }) => dueAt <= Date.now());

    // A session may have ended with no watcher to see it.
    store.transaction(() => {
      for (const [id] of registrationsIn(store).entries()) queueCallbacks(store, store.sessions.get(id));
    });
    await Promise.all(due().map((callback) => attempt(store, callback)));
    // The watcher exits with its session, so the retries are this process's to make.
    while (session && pending().length > 0 && !signal?.aborted) {
      await store.bell(session).until(() => due().length > 0 || pending().length === 0 || undefined, signal);
      await Promise.all(due().map((callback) => attempt(store, callback)));
    }
    return {};
  },
  present: () => [],
});

function attempt(store: Store, { id, sessionId, payload, attempts }: Callback): Promise<void> {
  return store.locks.holding(`callbacks-${sessionId}`, async () => {
    const receiver = receiversIn(store).get(id);
    const current = callbacksIn(store)
      .pending()
      .find((callback) => callback.id === id);
    // The tick and a watcher's errand may both have found it due.
    if (!sessionId || current?.attempts !== attempts) return;

    const failure = receiver
      ? await postWebhook(id, payload.message, receiver)
      : { error: "Its address is lost.", passing: false };
    store.transaction(() => {
      if (failure?.passing && attempts + 1 < MAX_ATTEMPTS) {
        const wait = Math.max(1000 * 2 ** attempts, failure.retryAfterMs ?? 0);
        return callbacksIn(store).failed(id, failure.error, Date.now() + wait);
      }
      receiversIn(store).delete(id);
      store.ring(sessionId);
      if (!failure) return callbacksIn(store).sent(id);
      callbacksIn(store).failed(id, failure.error, null);
      const blocks = [line(`The callback to ${payload.origin} failed for good. ${failure.error}`, "bad")];
      store.journal.append(sessionId, { type: "callback", blocks, urgent: true, data: { id, error: failure.error } });
    });
  });
}
