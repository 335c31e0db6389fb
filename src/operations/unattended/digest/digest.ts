import * as z from "zod/mini";
import { line } from "../../../core/document.ts";
import { PanewardError } from "../../../core/errors.ts";
import { optional } from "../../../core/schema.ts";
import { formatTime } from "../../../core/text.ts";
import { DAY_MS } from "../../../core/time.ts";
import { parseSpan } from "../../../core/unattended.ts";
import { defineOperation } from "../../operation.ts";
import { resolveSession } from "../../resolve.ts";
import { reviveAll } from "../tick/revive-all.ts";
import { digestBlocks, overviewBlocks } from "./blocks.ts";
import { sessionDigest } from "./gather.ts";
import { digestSince, overview } from "./overview.ts";

export default defineOperation({
  input: z.strictObject({
    session: optional("One session's name or id. Without it, all sessions.", z.string()),
    since: optional("How far back to look, such as 12h. Unset: a day, or all of the one session.", z.string()),
    every: optional("Schedule the all-sessions digest: a duration, a cron expression, or off.", z.string()),
  }),
  output: z.object({
    scope: z.enum(["session", "all", "schedule"]),
    since: z.number(),
    sessions: z.array(sessionDigest),
    /** When the scheduled digest is next due. */
    nextAt: z.optional(z.nullable(z.number())),
  }),
  examples: ["digest", "digest fix-auth --since 2h", 'digest --every "0 8 * * *"'],

  async run(input, context) {
    if (input.every !== undefined) {
      if (input.session !== undefined || input.since !== undefined) {
        const hint = "Give it alone. For one session's digests, launch it with --summary.";
        throw new PanewardError("usage", "--every schedules the digest of all sessions.", hint);
      }
      const { scheduleOverview } = await import("./scheduled.ts");
      const nextAt = scheduleOverview(context, /^\s*off\s*$/i.test(input.every) ? null : input.every);
      return { scope: "schedule" as const, since: Date.now(), sessions: [], nextAt };
    }
    const asked = input.since === undefined ? undefined : Date.now() - parseSpan(input.since);
    // A session whose watcher died would go on looking as it did then.
    await reviveAll(context);
    if (input.session === undefined) {
      const since = asked ?? Date.now() - DAY_MS;
      return { scope: "all" as const, since, sessions: await overview(context, since) };
    }
    const session = resolveSession(context, input.session);
    const since = asked ?? session.createdAt;
    return { scope: "session" as const, since, sessions: [await digestSince(context, session, since)] };
  },

  present({ scope, since, sessions, nextAt }) {
    if (scope === "session") return sessions.flatMap((digest) => digestBlocks(digest));
    if (scope === "all") return overviewBlocks(sessions, since);
    if (!nextAt) return [line("No digest is scheduled.")];
    return [
      line(`The next digest is due ${formatTime(nextAt)}.`),
      line("The gateway sends it; without one, acc tick prints it.", "muted"),
    ];
  },
});
