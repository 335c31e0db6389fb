import type { Settings } from "../core/settings/index.ts";

export interface Silence {
  since: number;
  /** When this silence was reported or met with a nudge, if it has been. */
  noticedAt: number | null;
  /** How often the run has been resumed. Null outside a run, where stalls are only reported. */
  recoveries: number | null;
}

export type StallMove = { kind: "wait"; until?: number } | { kind: "report" | "nudge" | "recover" | "give up" };

type Thresholds = Pick<Settings, "nudgeAfterSec" | "recoverAfterSec" | "maxRecoveries">;

/** What to do about an agent that should be working and says nothing. */
export function onSilence({ since, noticedAt, recoveries }: Silence, settings: Thresholds, now: number): StallMove {
  if (noticedAt === null) {
    const until = since + settings.nudgeAfterSec * 1000;
    return now < until ? { kind: "wait", until } : { kind: recoveries === null ? "report" : "nudge" };
  }
  if (recoveries === null) return { kind: "wait" };
  // Counted from the nudge, which gets its chance even when the machine has slept through both thresholds.
  const until = noticedAt + (settings.recoverAfterSec - settings.nudgeAfterSec) * 1000;
  if (now < until) return { kind: "wait", until };
  return { kind: recoveries < settings.maxRecoveries ? "recover" : "give up" };
}
