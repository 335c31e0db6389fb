import * as z from "zod/mini";
import type { JournalEvent } from "../../core/events.ts";
import { defaulted } from "../../core/schema.ts";
import { eventBlocks } from "../../render/events.ts";
import { defineOperation } from "../operation.ts";
import { resolveSession, sessionField } from "../resolve.ts";
import { ensureWatcher } from "../revive.ts";

const MAX_PAGE = 10_000;

const eventSchema = z.looseObject({
  seq: z.number(),
  time: z.string(),
  type: z.string(),
  sessionId: z.string(),
}) as unknown as z.ZodMiniType<JournalEvent>;

export default defineOperation({
  input: z.strictObject({
    session: sessionField,
    after: defaulted("Only events whose `seq` is higher.", z.int().check(z.nonnegative()), 0),
    limit: defaulted(
      "The most events to return at once. Large ones come fewer at a time.",
      z.int().check(z.positive(), z.maximum(MAX_PAGE)),
      1000,
    ),
  }),
  output: z.object({ id: z.string(), name: z.string(), events: z.array(eventSchema), more: z.boolean() }),
  examples: ["events", "events -s fix-auth --after 120 --json"],
  async run({ session, after, limit }, context) {
    const { id, name } = await ensureWatcher(context, resolveSession(context, session));
    return { id, name, ...context.store.journal.page({ sessionId: id, after, limit }) };
  },
  present: ({ name, events }) => events.flatMap((event, at) => eventBlocks(event, name, events[at - 1])),
});
