import * as z from "zod/mini";
import { line } from "../../core/document.ts";
import { defaulted, optional } from "../../core/schema.ts";
import { SESSION_STATES } from "../../core/session.ts";
import { defineOperation } from "../operation.ts";
import { resolveSession, sessionField } from "../resolve.ts";
import { ensureWatcher } from "../revive.ts";

export default defineOperation({
  input: z.strictObject({
    session: sessionField,
    lines: defaulted(
      "How many of the last lines to show. The last message is always whole.",
      z.int().check(z.positive()),
      50,
    ),
    full: optional("Everything that the agent has said.", z.boolean()),
  }),
  output: z.object({
    id: z.string(),
    name: z.string(),
    state: z.enum(SESSION_STATES),
    /** The agent's messages, oldest first. */
    text: z.string(),
    /** The last of them. */
    result: z.string(),
    clipped: z.boolean(),
  }),
  examples: ["output", "output -s fix-auth --full"],
  async run({ session, lines, full }, context) {
    const { id, name, state } = await ensureWatcher(context, resolveSession(context, session));
    const messages = context.store.journal
      .tail({ sessionId: id, types: ["assistant"], limit: full ? undefined : lines + 1 })
      .flatMap((event) => (event.type === "assistant" ? [event.text] : []));
    // Whole messages only: a cut could fall inside a code fence.
    let room = full ? Number.POSITIVE_INFINITY : lines;
    const overflow = messages.findLastIndex((text, index) => {
      room -= text.split("\n").length;
      return room < 0 && index < messages.length - 1;
    });
    return {
      id,
      name,
      state,
      text: messages.slice(overflow + 1).join("\n\n"),
      result: messages.at(-1) ?? "",
      clipped: overflow >= 0,
    };
  },
  present: ({ name, text, clipped }) => [
    ...(clipped ? [line(`Earlier messages: acc output -s ${name} --full`, "muted")] : []),
    text ? { kind: "prose", text } : line(`${name} has said nothing yet.`, "muted"),
  ],
});
