import * as z from "zod/mini";
import { PanewardError } from "../../../core/errors.ts";
import { optional } from "../../../core/schema.ts";
import { updateGoal } from "../../../watcher/duties/unattended/run-record.ts";
import { defineOperation } from "../../operation.ts";
import { sessionField } from "../../resolve.ts";
import { ensureWatcher } from "../../revive.ts";
import { carryOn } from "../carry-on.ts";
import { checksId } from "./checks.ts";
import { goalBlocks, goalView, resolveGoal, viewOf } from "./view.ts";

export default defineOperation({
  input: z.strictObject({
    session: sessionField,
    checks: optional("The id shown with the checks. It keeps you from confirming any added since.", z.string()),
  }),
  output: goalView,
  examples: ["goal confirm fix-auth --checks 3f2a9c0d41be"],
  async run(input, context) {
    const { store, caller } = context;
    if (caller.role !== "person") {
      throw new PanewardError("refused", "Only a person can confirm a goal's checks.", "Ask them to.");
    }
    const session = store.transaction(() => {
      const { id, name, unattended } = resolveGoal(context, input.session);
      const { added, unconfirmed } = unattended.goal;
      const hint = `See them with: acc goal status ${name}`;
      if (unconfirmed.length === 0) throw new PanewardError("refused", `${name} has no checks to confirm.`, hint);
      if (input.checks?.toLowerCase() !== checksId(unconfirmed)) {
        const what = input.checks ? "have changed since that message" : "are confirmed by their id";
        throw new PanewardError("refused", `The checks of ${name} ${what}.`, hint);
      }
      return updateGoal(store, id, { added: [...added, ...unconfirmed], unconfirmed: [], inspection: null });
    });
    await ensureWatcher(context, session);
    await carryOn(context, session.id);
    return viewOf(context, session.id);
  },
  present: goalBlocks,
});
