import * as z from "zod/mini";
import { endRun } from "../../../watcher/duties/unattended/run-record.ts";
import { defineOperation } from "../../operation.ts";
import { assertMayDrive, sessionField } from "../../resolve.ts";
import { awaitSession, ensureWatcher } from "../../revive.ts";
import { goalBlocks, goalView, resolveGoal, viewOf } from "./view.ts";

const PATIENCE_MS = 30_000;

export default defineOperation({
  input: z.strictObject({ session: sessionField }),
  output: goalView,
  examples: ["goal stop fix-auth"],
  async run(input, context) {
    const { store, caller } = context;
    const session = resolveGoal(context, input.session);
    assertMayDrive(context, session);
    await ensureWatcher(context, session);
    const reason = `The goal was stopped by ${caller.role === "person" ? "a person" : "a model"}.`;
    endRun(store, session.id, { kind: "stopped", reason }, Date.now());
    await awaitSession(context, session.id, ({ unattended }) => unattended?.over || undefined, PATIENCE_MS);
    return viewOf(context, session.id);
  },
  present: goalBlocks,
});
