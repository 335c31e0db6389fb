import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { privateDir } from "../../store/paths.ts";
import { installRuntime } from "../../watcher/runtime.ts";
import { pastCalls } from "../once.ts";
import { defineOperation } from "../operation.ts";

const DAY_MS = 86_400_000;

/** Removes paneward's own leftovers: old call ids, locks of ended sessions, and programs that nothing runs any more. */
export default defineOperation({
  input: z.strictObject({}),
  output: z.object({}),
  examples: [],
  async run(_, { store, distDir }) {
    const dayAgo = Date.now() - DAY_MS;
    for (const [key, { time }] of pastCalls(store).entries()) if (time < dayAgo) pastCalls(store).delete(key);

    const locks = privateDir(store.dir, "locks");
    for (const name of readdirSync(locks)) {
      const id = /-([0-9a-f]{12})$/.exec(name)?.[1];
      const [session] = id ? store.sessions.withIdPrefix(id, 1) : [];
      if (session?.state === "ended" && session.updatedAt < dayAgo && !store.locks.isHeld(name))
        rmSync(join(locks, name), { force: true });
    }

    // A copy is in use at most by panes that started before a newer one came.
    const current = installRuntime(store, distDir);
    const parent = privateDir(store.dir, "runtime");
    const copies = readdirSync(parent).map((name) => ({
      path: join(parent, name),
      time: statSync(join(parent, name)).ctimeMs,
    }));
    const oldestUse = Math.min(
      dayAgo,
      ...store.sessions.live().map(({ pane, createdAt }) => pane?.startedAt ?? createdAt),
    );
    const supersededAt = copies.find(({ path }) => path === current)?.time ?? Date.now();
    for (const { path, time } of copies)
      if (time < supersededAt && supersededAt < oldestUse) rmSync(path, { recursive: true, force: true });
    return {};
  },
  present: () => [],
});
