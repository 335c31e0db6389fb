import * as z from "zod/mini";
import { formatDuration } from "../../core/duration.ts";
import { formatTime, formatUsd } from "../../core/text.ts";
import type { LimitWindow, Tokens } from "../../core/usage.ts";
import type { UsageTotal } from "../../store/usage.ts";

export const costSchema = z.lazy(() => z.object(costShape()));

export const costShape = () => ({
  tokens: z.object({ input: z.number(), output: z.number(), cacheRead: z.number(), cacheWrite: z.number() }),
  responses: z.number(),
  /** What the priced models cost. Null when none of them has a price. */
  usd: z.nullable(z.number()),
  /** The models that `usd` leaves out. */
  unpriced: z.array(z.string()),
});

export type Cost = z.output<typeof costSchema>;

export function costOf(totals: UsageTotal[]): Cost {
  const sum = (field: keyof Tokens | "responses" | "usd"): number =>
    totals.reduce((all, total) => all + (total[field] ?? 0), 0);
  const unpriced = totals.filter(({ usd }) => usd === null);
  return {
    tokens: { input: sum("input"), output: sum("output"), cacheRead: sum("cacheRead"), cacheWrite: sum("cacheWrite") },
    responses: sum("responses"),
    usd: unpriced.length > 0 && unpriced.length === totals.length ? null : sum("usd"),
    unpriced: [...new Set(unpriced.map(({ model }) => model))],
  };
}

export function formatCost({ usd, unpriced }: Pick<Cost, "usd" | "unpriced">): string {
  if (usd === null) return "unpriced";
  return `${formatUsd(usd)}${unpriced.length > 0 ? " + unpriced" : ""}`;
}

export function formatTokens(count: number): string {
  if (count < 1000) return String(count);
  return count < 999_950 ? `${(count / 1000).toFixed(1)}k` : `${(count / 1e6).toFixed(1)}M`;
}

export function formatLimit({ minutes, usedPercent, resetsAt }: LimitWindow): string {
  return `${Math.round(usedPercent)}% of the ${formatDuration(minutes * 60_000)} window, which resets ${formatTime(resetsAt)}`;
}
