import { DAY_MS } from "./time.ts";

/** The text on one line of at most `length` characters. */
export function oneLine(text: string, length = 200): string {
  const flat = text.replace(/\s+/g, " ").trim();
  return flat.length > length ? `${cut(flat, length - 1)}…` : flat;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** At most `length` UTF-16 units, and never half a character. */
export function cut(text: string, length: number): string {
  return text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
}

/**
 * `12:05` today, `Tue 09:00` within a week, else `4 Jan 12:05`, in this machine's time zone.
 * A time to come names the zone, since its reader may be waiting for it somewhere else.
 */
export function formatTime(epochMs: number, now: number = Date.now()): string {
  // `toString` has a fixed form, and spares the time that loading a locale takes.
  const [weekday, month, day, year, clock = "", zone = ""] = new Date(epochMs).toString().split(" ");
  const isToday = new Date(epochMs).toDateString() === new Date(now).toDateString();
  const date = `${Number(day)} ${month}${Number(year) === new Date(now).getFullYear() ? "" : ` ${year}`}`;
  const when = isToday ? "" : `${Math.abs(epochMs - now) < 6 * DAY_MS ? weekday : date} `;
  return `${when}${clock.slice(0, 5)}${epochMs > now ? ` ${zone.replace("GMT", "UTC").replace("+0000", "")}` : ""}`;
}

/** Sums below a cent keep their size. */
export function formatUsd(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;
}

/** One word for a POSIX shell, in quotes where it needs them. */
export function shellWord(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
