import * as z from "zod/mini";
import { defineOperation } from "../operation.ts";
import { resolveSession, sessionField } from "../resolve.ts";
import { ensureWatcher } from "../revive.ts";
import { presentStanding, standingOf, standingSchema } from "./standing.ts";

export default defineOperation({
  input: z.strictObject({ session: sessionField }),
  output: standingSchema,
  examples: ["status", "status -s fix-auth --json"],
  run: async (input, context) =>
    standingOf(context.store, await ensureWatcher(context, resolveSession(context, input.session))),
  present: presentStanding,
});
