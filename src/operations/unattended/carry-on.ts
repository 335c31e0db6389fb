import { setTimeout as sleep } from "node:timers/promises";
import { line } from "../../core/document.ts";
import { reportError } from "../../core/errors.ts";
import { isLive, type Session } from "../../core/session.ts";
import { drivesItself } from "../../core/unattended.ts";
import { pastLimit } from "../../goal/limits.ts";
import { afterRestart } from "../../goal/wording.ts";
import { spending } from "../../watcher/duties/unattended/drive-run.ts";
import { endRun, type Run, updateRun, withdrawRequests } from "../../watcher/duties/unattended/run-record.ts";
import { standingLimit } from "../../watcher/duties/unattended/wait-out-limit.ts";
import { RECOVERING } from "../../watcher/duties/unattended/watch-silence.ts";
import type { Context } from "../operation.ts";
import { submit } from "../submit.ts";
import { defineErrand } from "./define-errand.ts";

/**
 * A shutdown can end the pane a moment before the watcher. The errand waits this long before it judges a lost pane:
 * if the machine is going down, it dies too, and the tick resumes the run after the boot.
 */
const SHUTDOWN_MS = 3000;
/** The errand has had its chance by then. */
const ABANDONED_MS = 30_000;
const RECENT = 200;

export default defineErrand(async (context, id) => {
  const { store } = context;
  if (store.sessions.get(id).state === "ended") {
    await sleep(SHUTDOWN_MS);
    const session = store.sessions.get(id);
    // A harness that dies leaves its last lines. A pane that is gone was killed, as someone's way of stopping it.
    if (isCutOff(session) && store.journal.last(id, "ended")?.lastLines === undefined) {
      endRun(store, id, { kind: "error", reason: `The session ended: ${session.reason}` }, Date.now());
    }
  }
  await carryOn(context, id);
});

/** The runs that have lost their pane, and that no errand is seeing to. */
export function cutOffRuns({ store }: Context): Run[] {
  const ended = store.sessions.inStates(["ended"], { limit: RECENT });
  return [
    ...store.sessions.inStates(["suspended"]),
    ...ended.filter(({ updatedAt }) => updatedAt < Date.now() - ABANDONED_MS),
  ].filter(isCutOff);
}

/** Resumes a run that a stall, a crash or a reboot has cut off, if its time has come. Returns whether it did. */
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
      if (isLive(store.sessions.get(id))) return false;
      const reason = `It could not be resumed: ${reportError(error).message}`;
      endRun(store, id, { kind: "error", reason }, Date.now());
      return false;
    }
  });
}

function isCutOff(session: Session): session is Run {
  const { unattended, crashed, reason } = session;
  return drivesItself(unattended) && !unattended?.ending && !isLive(session) && (crashed || reason === RECOVERING);
}

function claim({ store, settings }: Context, id: string): Run | undefined {
  const session = store.sessions.get(id);
  if (!isCutOff(session)) return undefined;
  const run = session.unattended;
  const now = Date.now();
  const exhausted = session.crashed && run.recoveries >= settings.maxRecoveries;
  const ending = exhausted
    ? { kind: "error" as const, reason: `${session.reason} It has no restart left.` }
    : pastLimit(run, spending(store, session), now);
  if (ending) return void endRun(store, id, ending, now);
  // Whoever it waits for resumes it by answering.
  if ((session.prompt && session.prompt.audience !== "paneward") || run.goal?.unconfirmed.length) return undefined;
  if (now < (standingLimit(store, session, settings)?.retryAt ?? 0)) return undefined;

  withdrawRequests(store, id, "The session was restarted.");
  // A stall's restart has been counted and reported already.
  if (!session.crashed) return updateRun(store, id, { judged: store.journal.head() });
  const decision = `${session.reason} Restart ${run.recoveries + 1} of ${settings.maxRecoveries}.`;
  store.journal.append(id, { type: "decision", blocks: [line(decision)], urgent: false, data: { decision } });
  return updateRun(store, id, { judged: store.journal.head(), recoveries: run.recoveries + 1 });
}
