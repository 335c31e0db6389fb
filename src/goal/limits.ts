import type { Settings } from "../core/settings/index.ts";
import { formatTime, formatUsd } from "../core/text.ts";
import type { Ending, Unattended } from "../core/unattended.ts";

/** Clocks differ, and a harness may go on by itself at the reset. */
const RESET_MARGIN_MS = 5000;

/** The ending of a run that may spend no more money or time. */
export function pastLimit(
  { budgetUsd, deadline }: Pick<Unattended, "budgetUsd" | "deadline">,
  spending: { model: string; usd: number | null }[],
  now: number,
): Ending | undefined {
  if (deadline !== null && now >= deadline) {
    return { kind: "time", reason: `Stopped at the time limit, ${formatTime(deadline)}.` };
  }
  if (budgetUsd === null) return undefined;
  const budget = `the budget of ${formatUsd(budgetUsd)}`;
  const spent = spending.reduce((sum, { usd }) => sum + (usd ?? 0), 0);
  if (spent >= budgetUsd) return { kind: "budget", reason: `Stopped at ${budget}, with ${formatUsd(spent)} spent.` };
  const unpriced = spending.find(({ usd }) => usd === null);
  const advice = "Give it one in the setting modelPrices, or use a time limit instead.";
  return (
    unpriced && {
      kind: "budget",
      reason: `Stopped because ${budget} cannot be enforced: ${unpriced.model} has no known price. ${advice}`,
    }
  );
}

/** When to go on after a usage limit. A reset that had passed already is no reason to try again at once. */
export function retryTime(
  hitAt: number,
  resetsAt: number | undefined,
  settings: Pick<Settings, "limitRetrySec">,
): number {
  if (resetsAt !== undefined && resetsAt + RESET_MARGIN_MS > hitAt) return resetsAt + RESET_MARGIN_MS;
  return hitAt + settings.limitRetrySec * 1000;
}
