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

/** In this machine's time zone, which it names: `Mon Jan 04 2027 14:05 GMT+0100`. */
export function formatTime(epochMs: number): string {
  return new Date(epochMs).toString().replace(/:\d\d (\S+).*/, " $1");
}

/** Sums below a cent keep their size. */
export function formatUsd(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;
}
