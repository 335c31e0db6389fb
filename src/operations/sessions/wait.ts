import * as z from "zod/mini";
import { parseDuration } from "../../core/duration.ts";
import { PanewardError } from "../../core/errors.ts";
import { defaulted, optional } from "../../core/schema.ts";
import { isLive, type Session } from "../../core/session.ts";
import { drivesItself } from "../../core/unattended.ts";
import { unfollowedRest } from "../../watcher/duties/worktree.ts";
import { defineOperation } from "../operation.ts";
import { resolveSession, sessionField } from "../resolve.ts";
import { awaitSession, ensureWatcher } from "../revive.ts";
import { presentStanding, standingOf, standingSchema } from "./standing.ts";

const asks = ({ prompt }: Session): boolean => prompt !== null && prompt.audience !== "paneward";
const idle = ({ state, unattended }: Session): boolean => state === "idle" && !drivesItself(unattended);

/** Each also holds once the session has no pane, since nothing more will happen. */
const CONDITIONS = {
  rest: (session: Session): boolean => asks(session) || idle(session),
  prompt: asks,
  idle,
  ended: (): boolean => false,
};

export default defineOperation({
  input: z.strictObject({
    session: sessionField,
    for: defaulted(
      "What to wait for. `rest` is a prompt or the end of the job.",
      z.enum(["rest", "prompt", "idle", "ended"]),
      "rest",
    ),
    timeout: optional(
      "Give up after this long, such as 90s or 10m. Unset, it waits on.",
      z.union([z.string(), z.number()]),
    ),
  }),
  output: standingSchema,
  examples: ["wait", "wait -s fix-auth --for prompt --timeout 10m"],
  async run(input, context) {
    const timeoutMs = input.timeout === undefined ? Number.POSITIVE_INFINITY : parseDuration(String(input.timeout));
    const { id, name } = await ensureWatcher(context, resolveSession(context, input.session));
    const reached = (session: Session): Session | undefined => {
      // A merge, or the offer of one, is part of the job.
      if (session.state === "idle" && unfollowedRest(context.store, session)) return undefined;
      const goesOn = isLive(session) || (drivesItself(session.unattended) && !session.crashed);
      return CONDITIONS[input.for](session) || !goesOn ? session : undefined;
    };
    const session = await awaitSession(context, id, reached, timeoutMs);
    if (!session) throw new PanewardError("timed_out", `${name} is still ${context.store.sessions.get(id).state}.`);
    return standingOf(context.store, session);
  },
  present: presentStanding,
});
