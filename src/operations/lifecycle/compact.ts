import * as z from "zod/mini";
import { defineOperation } from "../operation.ts";
import { resolveSession, sessionField } from "../resolve.ts";
import { presentSent, sentSchema } from "../sessions/sent.ts";
import { beginAction } from "./acting.ts";

export default defineOperation({
  input: z.strictObject({ session: sessionField }),
  output: sentSchema,
  examples: ["compact", "compact -s fix-auth"],
  run: (input, context) =>
    beginAction(context, resolveSession(context, input.session), { kind: "compact" }, "compacting the conversation"),
  present: presentSent,
});
