let last = "";

/** Writes an error to the watcher's log, once for as long as it repeats. */
export function complain(error: unknown): void {
  if (String(error) !== last) console.error(new Date().toISOString(), error);
  last = String(error);
}
