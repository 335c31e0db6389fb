import { PanewardError } from "./errors.ts";
import { DAY_MS } from "./time.ts";

const UNITS: [names: RegExp, ms: number][] = [
  [/^(ms|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?|)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, DAY_MS],
];

/** Reads `90s`, `5 min` or `1h30m` as milliseconds. A bare number is seconds. */
export function parseDuration(text: string): number {
  const parts = [
    ...text
      .trim()
      .toLowerCase()
      .matchAll(/(\d+(?:\.\d+)?)\s*([a-z]*)\s*/gy),
  ];
  const whole = parts.reduce((length, [part]) => length + part.length, 0) === text.trim().length;
  const ambiguous = parts.length > 1 && parts.some(([, , unit]) => !unit);
  const total = parts.reduce(
    (sum, [, amount, unit = ""]) =>
      sum + Number(amount) * (UNITS.find(([names]) => names.test(unit))?.[1] ?? Number.NaN),
    0,
  );
  if (!whole || ambiguous || !(total >= 1 && Number.isFinite(total))) {
    throw new PanewardError("usage", `"${text}" is not a duration.`, "Write it like 90s, 5m or 1h30m.");
  }
  return Math.round(total);
}

/** The two largest units: `45s`, `3m 20s`, `2h 5m`. */
export function formatDuration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  const parts: [number, string][] = [
    [Math.floor(seconds / 86_400), "d"],
    [Math.floor(seconds / 3600) % 24, "h"],
    [Math.floor(seconds / 60) % 60, "m"],
    [seconds % 60, "s"],
  ];
  const first = parts.findIndex(([amount]) => amount > 0);
  if (first === -1) return "0s";
  return parts
    .slice(first, first + 2)
    .filter(([amount]) => amount > 0)
    .map((part) => part.join(""))
    .join(" ");
}

/** How long ago that was, in its largest unit. */
export function formatAge(epochMs: number): string {
  return formatDuration(Date.now() - epochMs).replace(/ .*/, "");
}
