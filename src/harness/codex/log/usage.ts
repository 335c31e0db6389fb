import type { Fact } from "../../../core/harness.ts";
import type { LimitWindow } from "../../../core/usage.ts";
import type { RateWindow, UsageRecord } from "./records.ts";

const MINUTE_MS = 60_000;

export function usageFact({ response_id, model, usage }: UsageRecord): Fact & { type: "usage" } {
  const cacheRead = usage.cached_input_tokens ?? 0;
  const cacheWrite = usage.cache_write_input_tokens ?? 0;
  const input = Math.max(0, usage.input_tokens - cacheRead - cacheWrite);
  return {
    type: "usage",
    responseId: response_id,
    model,
    tokens: { input, output: usage.output_tokens, cacheRead, cacheWrite },
  };
}

export function limitWindows(windows: (RateWindow | null | undefined)[]): LimitWindow[] {
  return windows.flatMap((window) =>
    window?.window_minutes && window.resets_at
      ? { minutes: window.window_minutes, usedPercent: window.used_percent, resetsAt: window.resets_at * 1000 }
      : [],
  );
}

/**
 * When a usage limit ends. The message comes first, because the windows can be left over from an earlier response.
 * It gives the local time without its seconds, and the day only if that is not today.
 */
export function resetTime(message: string, now: number, windows: LimitWindow[]): number | undefined {
  const [, day, time] = /try again at (?:(\w+ \d+\w\w, \d{4}) )?(\d+:\d\d [AP]M)/i.exec(message) ?? [];
  const stated = Date.parse(`${day?.replace(/\w\w,/, "") ?? new Date(now).toDateString()} ${time}`);
  const full = windows.filter((window) => window.usedPercent >= 100).map((window) => window.resetsAt);
  if (time && stated) return full.find((at) => at >= stated && at < stated + MINUTE_MS) ?? stated + MINUTE_MS;
  return full.length > 0 ? Math.max(...full) : undefined;
}
