import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { DAY_MS } from "../../core/time.ts";
import { privateDir } from "../../store/paths.ts";
import type { Store } from "../../store/store.ts";
import { installRuntime } from "../../watcher/runtime.ts";
import { pastCalls } from "../once.ts";
import { defineOperation } from "../operation.ts";

/** Removes paneward's own leftovers from the state folder. */
export default defineOperation({
  input: z.strictObject({}),
  output: z.object({}),
  examples: [],
  async run(_, { store, settings, distDir }) {
    const dayAgo = Date.now() - DAY_MS;
    for (const [key, { time }] of pastCalls(store).entries()) if (time < dayAgo) pastCalls(store).delete(key);
    removeOfEnded(store, "locks", dayAgo);
    removeOfEnded(store, "sessions", Date.now() - settings.retentionDays * DAY_MS);
    removeOldRuntimes(store, installRuntime(store, distDir), dayAgo);
    return {};
  },
  present: () => [],
});

/** Clears a folder of the entries, named by a session's id, whose session ended before `time`. */
function removeOfEnded(store: Store, folder: string, time: number): void {
  const dir = privateDir(store.dir, folder);
  for (const name of readdirSync(dir)) {
    const id = /\b[0-9a-f]{12}$/.exec(name)?.[0];
    const [session] = id ? store.sessions.withIdPrefix(id, 1) : [];
    if (session?.state !== "ended" || session.updatedAt >= time) continue;
    if (folder !== "locks" || !store.locks.isHeld(name)) rmSync(join(dir, name), { recursive: true, force: true });
  }
}

/** An older copy of the bundle can be in use only by a pane that started before the current one came. */
function removeOldRuntimes(store: Store, current: string, time: number): void {
  const parent = privateDir(store.dir, "runtime");
  const installedAt = (path: string): number => statSync(path).ctimeMs;
  const starts = store.sessions.live().map(({ pane, createdAt }) => pane?.startedAt ?? createdAt);
  if (installedAt(current) >= Math.min(time, ...starts)) return;
  for (const path of readdirSync(parent).map((name) => join(parent, name))) {
    if (installedAt(path) < installedAt(current)) rmSync(path, { recursive: true, force: true });
  }
}
