import * as z from "zod/mini";
import { isLive } from "../../core/session.ts";
import { stopContinuing } from "../../watcher/duties/unattended/run-record.ts";
import { defineOperation } from "../operation.ts";
import { assertMayDrive, resolveSession, sessionField } from "../resolve.ts";
import { ensureWatcher } from "../revive.ts";
import { submit } from "../submit.ts";
import { awaitRest, presentSent, sent, sentSchema } from "./sent.ts";

export default defineOperation({
  input: z.strictObject({ session: sessionField }),
  output: sentSchema,
  examples: ["interrupt", "interrupt -s fix-auth"],
  async run(input, context) {
    const session = await ensureWatcher(context, resolveSession(context, input.session));
    assertMayDrive(context, session);
    stopContinuing(context.store, session);
    if (!isLive(session)) return sent(context, session, { status: "delivered", reason: null }, "Nothing was running.");
    const since = context.store.journal.head();
    const receipt = await submit(context, session, { kind: "interrupt" });
    await awaitRest(context, session, since);
    return sent(context, session, receipt, "interrupted");
  },
  present: presentSent,
});
