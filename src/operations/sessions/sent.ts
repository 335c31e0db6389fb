import * as z from "zod/mini";
import { type Block, line } from "../../core/document.ts";
import { SESSION_STATES, type Session } from "../../core/session.ts";
import type { Context } from "../operation.ts";
import { awaitSession } from "../revive.ts";
import { type Receipt, receiptSchema } from "../submit.ts";

/** How long a stopped turn is given to come to rest, so that the next `status` shows it. */
const REST_MS = 8000;

/** What every verb that types into a pane returns. */
export const sentSchema = z.object({
  id: z.string(),
  name: z.string(),
  state: z.enum(SESSION_STATES),
  /** What was done, in words. */
  summary: z.string(),
  ...receiptSchema.shape,
});

export type Sent = z.output<typeof sentSchema>;

export function sent({ store }: Context, { id }: Session, receipt: Receipt, summary: string): Sent {
  const { name, state } = store.sessions.get(id);
  return { id, name, state, summary, ...receipt };
}

export function presentSent({ name, summary, status, reason }: Sent): Block[] {
  if (status === "held") return [line(`${name}: ${reason} The message is held, and goes in after that.`, "attention")];
  if (status === "queued")
    return [line(`${name}: the message is queued, and the agent reads it at its next step.`, "good")];
  return [line(`${name}: ${reason ?? summary}`, "good")];
}

/** Waits for the end of the turn that was just stopped. A queued message may begin another at once. */
export async function awaitRest(context: Context, { id }: Session, since: number): Promise<void> {
  const restarted = (): boolean =>
    context.store.journal.read({ sessionId: id, after: since, types: ["user"], limit: 1 }).length > 0;
  await awaitSession(context, id, ({ state }) => (state !== "working" || restarted() ? true : undefined), REST_MS);
}
