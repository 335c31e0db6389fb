/** Held by a session's watcher for as long as it lives. */
export function watcherLock(sessionId: string): string {
  return `watcher-${sessionId}`;
}

/** Held by whoever is giving a session a pane or a watcher. */
export function startLock(sessionId: string): string {
  return `start-${sessionId}`;
}
