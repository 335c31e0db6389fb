import * as z from "zod/mini";
import { line } from "../../core/document.ts";
import { described } from "../../core/schema.ts";
import type { Store } from "../../store/store.ts";
import { callbacksIn, queueCallbacks, registrationsIn } from "../../watcher/duties/callbacks.ts";
import { type Context, defineOperation } from "../operation.ts";
import { resolveSession, sessionField } from "../resolve.ts";
import { startErrand } from "../watchers.ts";
import { type Receiver, register } from "./registration.ts";

const output = z.object({
  session: z.string(),
  origin: described("The receiver's scheme, host and port.", z.string()),
  due: described("The job has ended already, so the callback is being posted now.", z.boolean()),
});

export default defineOperation({
  input: z.strictObject({
    session: sessionField,
    url: described("Where to post the result, with OPENCLAW_API_KEY as its token.", z.string()),
  }),
  output,
  positional: "url",
  examples: ["callback -s fix-auth http://127.0.0.1:18789/hooks/agent"],
  run: async ({ session, url }, context) => addCallback(context, session, { url }),
  present: ({ session, origin, due }) => [
    line(
      due
        ? `${session} has finished, so its result is being posted to ${origin}.`
        : `${origin} will be told when ${session} finishes.`,
    ),
  ],
});

export function addCallback(
  context: Context,
  reference: string | undefined,
  receiver: Receiver,
): z.output<typeof output> {
  const { store } = context;
  const session = resolveSession(context, reference);
  const { id, origin } = register(context, session, reference ?? session.name, receiver, jobStart(store, session.id));
  store.transaction(() => queueCallbacks(store, session));
  const due = callbacksIn(store)
    .ofSession(session.id)
    .some((callback) => callback.id === id);
  if (due) startErrand(context, "post-callbacks", session.id);
  return { session: session.name, origin, due };
}

/** For a session at rest, the job that counts is its last one, so that the callback fires at once. */
function jobStart(store: Store, sessionId: string): number {
  const { state, prompt } = store.sessions.get(sessionId);
  const last = (type: "user" | "prompt" | "finished"): number => store.journal.last(sessionId, type)?.seq ?? 0;
  // A run that stops at a limit is over, and yet leaves its prompt waiting.
  const goesOn = prompt !== null && last("prompt") > last("finished");
  const atRest = state === "ended" || ((state === "idle" || state === "suspended") && !goesOn);
  return atRest ? last("user") : store.journal.head();
}

/** How many sessions have a callback that is yet to be posted. */
export function countRegistered(store: Store): number {
  const waiting = registrationsIn(store).entries();
  const due = callbacksIn(store).pending();
  return new Set([...waiting.map(([sessionId]) => sessionId), ...due.map(({ sessionId }) => sessionId)]).size;
}
