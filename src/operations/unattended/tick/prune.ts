import { DAY_MS } from "../../../core/time.ts";
import { holdsWorktree } from "../../../core/worktree.ts";
import type { Context } from "../../operation.ts";

/**
 * Deletes the output of sessions that ended long ago, and returns their names. The session itself, its outcome and
 * its cost stay. One that still has a worktree keeps everything.
 */
export function prune({ store, settings }: Context): string[] {
  const cutoff = Date.now() - settings.retentionDays * DAY_MS;
  // Sessions that last changed before this time have been pruned, so no tick reads them again.
  const marks = store.records<number>("pruned-up-to");
  const since = marks.get("sessions") ?? 0;
  const due = [
    ...store.sessions.inStates(["ended"], { since }),
    // One that was passed over for its worktree is due once that has gone.
    ...store.sessions.withWorktrees().filter(({ worktree }) => (worktree?.removedAt ?? -1) >= since),
  ].filter(({ updatedAt, worktree }) => Math.max(updatedAt, worktree?.removedAt ?? 0) < cutoff);
  const names: string[] = [];
  for (const { id } of due) {
    store.transaction(() => {
      const { name, state, worktree } = store.sessions.get(id);
      if (state !== "ended" || holdsWorktree(worktree)) return;
      store.inbox.prune(id);
      if (store.journal.prune(id, ["finished", "ended"]) > 0) names.push(name);
    });
  }
  marks.set("sessions", cutoff);
  return names;
}
