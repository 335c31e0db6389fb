import { type Block, line } from "../../../core/document.ts";
import { isLive, type Session } from "../../../core/session.ts";
import { oneLine } from "../../../core/text.ts";
import { drivesItself, type Ending, type FailedCheck, type Goal, type Unattended } from "../../../core/unattended.ts";
import { clippedCode } from "../../../render/clip.ts";
import type { Store } from "../../../store/store.ts";
import { atRest, isExiting } from "./history.ts";

export type Run = Session & { unattended: Unattended };

/** Endings that do not wait for the agent. Suspending stops subagents and queued messages too; an interrupt does not. */
const HALTING: Ending["kind"][] = ["budget", "time", "stalled", "stopped"];
const HALT_RETRY_MS = 10_000;

export const INTERRUPTED: Ending = { kind: "interrupted", reason: "The agent is no longer told to continue." };

export function hasRun(session: Session): session is Run {
  return session.unattended !== null;
}

export function updateRun(store: Store, id: string, change: Partial<Unattended>): Run {
  return store.sessions.update(id, ({ unattended }) => ({
    unattended: unattended && { ...unattended, ...change },
  })) as Run;
}

export function updateGoal(store: Store, id: string, change: Partial<Goal>): Run {
  return store.sessions.update(id, ({ unattended }) => ({
    unattended: unattended?.goal ? { ...unattended, goal: { ...unattended.goal, ...change } } : unattended,
  })) as Run;
}

/** Decides a run, unless it is decided already. Returns when `windDown` should be called again. */
export function endRun(store: Store, id: string, ending: Ending, now: number): number | undefined {
  return store.transaction(() => {
    const session = store.sessions.get(id);
    if (!hasRun(session) || session.unattended.ending) return undefined;
    withdrawRequests(store, id, "The run is over.");

    return windDown(store, updateRun(store, id, { ending, judged: store.journal.head() }), ending, now);
  });
}

/** Takes back what the run was about to type. */
export function withdrawRequests(store: Store, id: string, reason: string): void {
  for (const request of store.inbox.open(id)) {
    const untyped = request.status === "pending" || request.status === "held";
    if (untyped && request.by === "paneward" && request.intent.kind !== "exit")
      store.inbox.mark(request, "refused", reason);
  }
}

/** For an interrupt that may find the run between two turns, where the agent's log would show nothing of it. */
export function stopContinuing(store: Store, session: Session): void {
  if (drivesItself(session.unattended)) endRun(store, session.id, INTERRUPTED, Date.now());
}

/** Brings the agent of a decided run to rest, and then announces the ending, once. */
export function windDown(store: Store, session: Run, ending: Ending, now: number): number | undefined {
  const halts = HALTING.includes(ending.kind);
  if (isLive(session) && !atRest(store, session) && (halts || session.state !== "paused")) {
    if (!halts) return undefined;
    if (!isExiting(store, session)) {
      const key = `halt:${Math.floor(now / HALT_RETRY_MS)}`;
      store.inbox.post(session.id, { kind: "exit", into: "suspended", reason: ending.reason }, "paneward", key);
    }
    return now + HALT_RETRY_MS;
  }

  const { goal } = updateRun(store, session.id, { over: true }).unattended;
  if (goal && ending.kind !== "succeeded") {
    const blocks = unmetGoalBlocks(session, goal, ending);
    store.journal.append(session.id, { type: "goal", blocks, urgent: true, data: { ...ending } });
  }
  const byPerson = ending.kind === "interrupted" || ending.kind === "stopped";
  store.journal.append(session.id, {
    type: "finished",
    outcome: ending.kind === "succeeded" ? "completed" : byPerson ? "interrupted" : "failed",
    result: store.journal.last(session.id, "assistant")?.text ?? "",
    reason: ending.reason,
  });
  return undefined;
}

function unmetGoalBlocks({ name }: Session, goal: Goal, ending: Ending): Block[] {
  const flag = ending.kind === "budget" ? " --budget USD" : "";
  return [
    line(`The goal of ${name} is not met`, "bad"),
    ...failureBlocks(goal.inspection?.failure ?? null),
    line(`To take it up again: acc goal edit -s ${name}${flag}`, "muted"),
  ];
}

/** The end of a failed check's output, where its summary is. */
export function failureBlocks(failure: FailedCheck | null): Block[] {
  if (!failure) return [];
  const end = failure.output.slice(-1200).split("\n").slice(-15).join("\n");
  return [line(`${oneLine(failure.command)} ${failure.ending}`, "bad"), ...(end ? clippedCode(end) : [])];
}
