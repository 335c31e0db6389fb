import type { EventBody } from "../core/events.ts";
import { isLive, type Session } from "../core/session.ts";
import { formatTime } from "../core/text.ts";
import { drivesItself } from "../core/unattended.ts";
import { awaitsDecision } from "../core/worktree.ts";

export const VERDICTS = ["awaiting", "dead", "working", "quiet", "done"] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface Standing {
  verdict: Verdict;
  reason: string | null;
  /** What a person has to do, as typed after `acc`. */
  next: string | null;
}

const AWAITED = {
  question: "It has a question.",
  plan: "It has a plan to review.",
  permission: "It asks for a permission.",
  dialog: "It shows a dialog.",
};

/** `finish` is how the latest piece of work ended, if it has; `active`, whether the agent has done anything lately. */
export function standingOf(
  session: Session,
  finish: (EventBody & { type: "finished" }) | undefined,
  active: boolean,
): Standing {
  const { name, prompt, unattended: run } = session;
  const stoppedForGood = session.state === "ended" && !session.crashed;
  if (prompt && prompt.audience !== "paneward" && !stoppedForGood) {
    // A run that stops at a limit leaves its prompt waiting.
    const reason = [finish?.reason, AWAITED[prompt.kind]].filter(Boolean).join(" ");
    return { verdict: "awaiting", reason, next: `status -s ${name}` };
  }
  if (run?.goal?.unconfirmed.length && !run.ending) {
    return { verdict: "awaiting", reason: "Its checks need confirming.", next: `goal status ${name}` };
  }
  if (finish && !drivesItself(run)) {
    const reason = finish.reason ?? null;
    const undecided = awaitsDecision(session.worktree) ? `diff -s ${name}` : null;
    if (finish.outcome === "completed") return { verdict: "done", reason, next: undecided };
    if (finish.outcome === "failed") return { verdict: "dead", reason, next: undecided ?? `output -s ${name}` };
    return { verdict: isLive(session) ? "quiet" : "dead", reason: reason ?? "It was interrupted.", next: undecided };
  }
  if (session.crashed && drivesItself(run)) {
    return { verdict: "dead", reason: `${session.reason} The next tick sees to its run.`, next: "tick" };
  }
  if (!isLive(session))
    return { verdict: "dead", reason: session.reason, next: session.crashed ? `resume ${name}` : null };
  if (session.state === "paused") {
    const until = session.pausedUntil === null ? "" : ` until ${formatTime(session.pausedUntil)}`;
    return { verdict: "quiet", reason: `It is paused by a usage limit${until}.`, next: null };
  }
  return { verdict: active ? "working" : "quiet", reason: null, next: null };
}

/** A scheduled digest goes out with news or a new verdict, so that "nothing new" is said once at most. */
export function worthSending(verdict: Verdict, hasNews: boolean, lastSent: Verdict | null): boolean {
  return hasNews || verdict !== lastSent;
}
