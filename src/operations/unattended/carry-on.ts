import * as z from "zod/mini";
import { line } from "../../core/document.ts";
import { reportError } from "../../core/errors.ts";
import { drivesItself } from "../../core/unattended.ts";
import { pastLimit } from "../../goal/limits.ts";
import { afterRestart } from "../../goal/wording.ts";
import { spending } from "../../watcher/duties/unattended/drive-run.ts";
import { endRun, hasRun, type Run, updateRun, withdrawRequests } from "../../watcher/duties/unattended/run-record.ts";
import { standingLimit } from "../../watcher/duties/unattended/wait-out-limit.ts";
import { RECOVERING } from "../../watcher/duties/unattended/watch-silence.ts";
import { type Context, defineOperation } from "../operation.ts";
import { submit } from "../submit.ts";

export default defineOperation({
  input: z.strictObject({ session: z.string() }),
  output: z.object({ resumed: z.boolean() }),
  examples: [],
  run: async ({ session }, context) => ({ resumed: await carryOn(context, session) }),
  present: () => [],
});

/** Resumes a run that a stall or a reboot has left suspended, if its time has come. Returns whether it did. */
export function carryOn(context: Context, id: string): Promise<boolean> {
  const { store } = context;
  return store.locks.holding(`resume-run-${id}`, async () => {
    const session = store.transaction(() => claim(context, id));
    if (!session) return false;
    try {
      await submit(context, session, { kind: "message", text: afterRestart(session.unattended) });
      return true;
    } catch (error) {
      // A message that was not confirmed in a running session is a matter for the stall watch.
      if (store.sessions.get(id).state !== "suspended") return false;
      endRun(
        store,
        id,
        { kind: "error", reason: `It could not be resumed: ${reportError(error).message}` },
        Date.now(),
      );
      return false;
    }
  });
}

function claim({ store, settings }: Context, id: string): Run | undefined {
  const session = store.sessions.get(id);
  if (!hasRun(session) || !drivesItself(session.unattended) || session.unattended.ending) return undefined;
  const stalled = session.reason === RECOVERING;
  if (session.state !== "suspended" || !(stalled || session.crashed)) return undefined;

  const run = session.unattended;
  const now = Date.now();
  const limit = pastLimit(run, spending(store, session), now);
  if (limit) return void endRun(store, id, limit, now);
  // Whoever it waits for resumes it by answering.
  if ((session.prompt && session.prompt.audience !== "paneward") || run.goal?.unconfirmed.length) return undefined;
  if (now < (standingLimit(store, session, settings)?.retryAt ?? 0)) return undefined;
  withdrawRequests(store, id, "The session was restarted.");
  if (stalled) return updateRun(store, id, { judged: store.journal.head() });

  if (run.recoveries >= settings.maxRecoveries) {
    return void endRun(store, id, { kind: "error", reason: "Its pane was lost, with no restart left." }, now);
  }
  const decision = `Its pane was lost, as in a reboot. Restart ${run.recoveries + 1} of ${settings.maxRecoveries}.`;
  store.journal.append(id, { type: "decision", blocks: [line(decision)], urgent: false, data: { decision } });
  return updateRun(store, id, { judged: store.journal.head(), recoveries: run.recoveries + 1 });
}
