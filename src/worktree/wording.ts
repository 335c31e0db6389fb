const NAMED = 12;

/** Paths or names for a sentence: the first few, and how many more there are. */
export function named(items: string[]): string {
  const rest = items.length - NAMED;
  return items.slice(0, NAMED).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

export function short(commit: string): string {
  return commit.slice(0, 8);
}
