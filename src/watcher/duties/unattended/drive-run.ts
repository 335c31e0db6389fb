import { line } from "../../../core/document.ts";
import type { JournalEvent } from "../../../core/events.ts";
import { REJECTED } from "../../../core/prompt.ts";
import { isLive } from "../../../core/session.ts";
import { drivesItself, type Ending } from "../../../core/unattended.ts";
import { pastLimit } from "../../../goal/limits.ts";
import { afterTurn, type Move, type Turn } from "../../../goal/loop.ts";
import type { Store } from "../../../store/store.ts";
import type { UsageTotal } from "../../../store/usage.ts";
import type { Duty } from "../../duty.ts";
import { atRest, isExiting, lastTurn, paneStart } from "./history.ts";
import { endRun, hasRun, INTERRUPTED, type Run, updateRun, windDown } from "./run-record.ts";
import { RECOVERING } from "./watch-silence.ts";

/** Takes force mode and goals from turn to turn, and holds every run to its budget and time limit. */
export const driveRun: Duty = ({ store, session, now, errand }) => {
  if (!hasRun(session) || session.unattended.over) return undefined;
  const run = session.unattended;
  if (run.ending) return windDown(store, session, run.ending, now);
  if (!drivesItself(run)) return limitOnly(store, session, now);

  const end = (ending: Ending): number | undefined => endRun(store, session.id, ending, now);
  const cutShort = cutShortBy(store, session);
  if (cutShort) return end(cutShort);

  const turn = atRest(store, session) ? lastTurn(store, session, run.judged) : undefined;
  const move: Move = turn ? afterTurn(run, turn, session.tasks, now) : { kind: "wait" };
  if (move.kind === "end") return end(move.ending);
  // Checks cost nothing, so the turn that used up the budget may still meet the goal.
  const limit = pastLimit(run, move.kind === "inspect" ? [] : spending(store, session), now);
  if (limit) return end(limit);

  if (move.kind === "inspect") errand("inspect-goal");
  else if (move.kind === "continue" && turn) goOn(store, session, turn, move);
  // After a reboot, it is the tick that resumes: a mere look at the session should not start an agent.
  else if (session.state === "ended" || session.reason === RECOVERING) errand("carry-on");
  const times = [run.deadline, move.kind === "wait" ? move.until : undefined].filter(
    (time) => typeof time === "number",
  );
  return times.length > 0 ? Math.min(...times) : undefined;
};

/** A session with limits but no loop. Its time limit is for the task; its budget holds for later messages too. */
function limitOnly(store: Store, session: Run, now: number): number | undefined {
  const run = session.unattended;
  if (run.deadline !== null && (store.journal.last(session.id, "finished")?.seq ?? 0) > run.judged) {
    updateRun(store, session.id, { deadline: null });
    return undefined;
  }
  if (!isLive(session) || atRest(store, session)) return undefined;
  const limit = pastLimit(run, spending(store, session), now);
  return limit ? endRun(store, session.id, limit, now) : (run.deadline ?? undefined);
}

/** Leaves out a model whose price is still being looked up. */
export function spending(store: Store, session: Run): UsageTotal[] {
  if (session.unattended.budgetUsd === null) return [];
  return store.usage.byModel(session.id).filter(({ model, usd }) => usd !== null || store.records("price").get(model));
}

/** The ending, if someone or something has taken the session away from its loop. */
function cutShortBy(store: Store, session: Run): Ending | undefined {
  if (!isLive(session)) {
    if (session.crashed || session.reason === RECOVERING) return undefined;
    const what = session.state === "ended" ? "ended" : "was suspended";
    return { kind: "stopped", reason: `The session ${what}: ${session.reason}` };
  }
  // Exiting interrupts the turn, as a recovery does.
  if (isExiting(store, session)) return undefined;
  const after = Math.max(session.unattended.judged, paneStart(store, session));
  const events = store.journal.tail({ sessionId: session.id, after, types: ["turn_end", "settled"], limit: 10 });
  // Where a plan comes after its turn's end, rejecting it interrupts nothing.
  const stops = (event: JournalEvent): boolean =>
    event.type === "settled" ? event.answer === REJECTED : event.type === "turn_end" && event.outcome === "interrupted";
  return events.some(stops) ? INTERRUPTED : undefined;
}

function goOn(store: Store, session: Run, turn: Turn, { text, why }: Move & { kind: "continue" }): void {
  const { goal, maxContinues, continues } = updateRun(store, session.id, {
    judged: turn.seq,
    continues: session.unattended.continues + 1,
  }).unattended;
  const step = goal ? `Iteration ${continues + 1} of ${maxContinues + 1}` : `Continue ${continues} of ${maxContinues}`;
  store.journal.append(session.id, {
    type: goal ? "goal" : "decision",
    blocks: [line(`${step}. ${why}`, "attention")],
    urgent: false,
    data: { decision: `${step}. ${why}` },
  });
  store.inbox.post(session.id, { kind: "message", text }, "paneward");
}
