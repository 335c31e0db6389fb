import { line } from "../../../core/document.ts";
import { formatDuration } from "../../../core/duration.ts";
import type { EventBody, JournalEvent } from "../../../core/events.ts";
import type { Session } from "../../../core/session.ts";
import { drivesItself } from "../../../core/unattended.ts";
import { onSilence } from "../../../goal/stall.ts";
import { NUDGE, nudge } from "../../../goal/wording.ts";
import type { Store } from "../../../store/store.ts";
import type { Duty } from "../../duty.ts";
import { isExiting, lastTurn, toolIsRunning } from "./history.ts";
import { endRun, updateRun } from "./run-record.ts";

/** The reason of a session that was suspended only to be resumed. */
export const RECOVERING = "It stalled, and is being restarted.";

/** The loop's own reports are among them, because each begins a new wait for the agent. */
const SIGNS_OF_LIFE: EventBody["type"][] = [
  "started",
  "user",
  "assistant",
  "tool",
  "tool_result",
  "tasks",
  "compacted",
  "turn_end",
  "settled",
  "decision",
  "goal",
];

/** Reports an agent that has gone silent; in a run, nudges it and then restarts it. */
export const watchSilence: Duty = ({ store, session, settings, now }) => {
  const run = drivesItself(session.unattended) && !session.unattended?.ending ? session.unattended : null;
  if (session.prompt || (session.state === "working" && session.background) || session.background === "subagent") {
    return undefined;
  }
  // A run that stands still with no turn to judge has lost the message that should have moved it on.
  const stuck = run && ["idle", "paused"].includes(session.state) && !lastTurn(store, session, run.judged);
  const last = (session.state === "working" || stuck) && lastSignOfLife(store, session);
  if (!last || isExiting(store, session)) return undefined;

  const since = Math.max(Date.parse(last.time), run?.startedAt ?? 0);
  const [notice] = store.journal.read({ sessionId: session.id, after: last.seq, types: ["stall"], limit: 1 });
  // While a message is held, a person's draft is in the way: a restart would lose it, and a nudge would not arrive.
  const mayAct = run && !store.inbox.open(session.id).some(({ status }) => status === "held");
  const silence = {
    since,
    noticedAt: notice ? Date.parse(notice.time) : null,
    recoveries: mayAct ? run.recoveries : null,
  };
  const move = onSilence(silence, settings, now);
  if (move.kind === "wait") return move.until;
  if (toolIsRunning(store, session)) return undefined;

  const silent = `${session.name} has been silent for ${formatDuration(now - since)}`;
  const report = (text: string, urgent: boolean): undefined => {
    const data = { kind: move.kind, ...(mayAct && { decision: text }) };
    store.journal.append(session.id, { type: "stall", blocks: [line(text, "attention")], urgent, data });
  };
  if (!mayAct) return report(`${silent}. See why with: acc screen -s ${session.name}`, true);
  if (move.kind === "nudge") {
    store.inbox.post(session.id, { kind: "message", text: nudge(run) }, "paneward");
    return report(`${silent}, and was nudged.`, false);
  }
  if (move.kind === "recover") {
    const { recoveries } = updateRun(store, session.id, { recoveries: run.recoveries + 1 }).unattended;
    store.inbox.post(session.id, { kind: "exit", into: "suspended", reason: RECOVERING }, "paneward");
    return report(`${silent}. Restart ${recoveries} of ${settings.maxRecoveries}.`, false);
  }
  return endRun(store, session.id, { kind: "stalled", reason: `${silent}, with no restart left.` }, now);
};

function lastSignOfLife(store: Store, session: Session): JournalEvent | undefined {
  const query = { sessionId: session.id, types: SIGNS_OF_LIFE, limit: 2 };
  return store.journal.tail(query).findLast((event) => !(event.type === "user" && event.text.includes(NUDGE)));
}
