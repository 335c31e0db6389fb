import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { DAY_MS } from "../../../src/core/time.ts";
import { desk } from "../calling.ts";

test("leftovers go once they are old, and never those of a session that may come back or a pane that runs", async () => {
  const { add, call, store } = desk({ retentionDays: 5 });
  const list = (folder: string) => readdirSync(join(store.dir, folder));
  const [ended, suspended] = [add({ state: "ended" }), add()];
  const running = add({ state: "idle", pane: { startedAt: 0 } });
  for (const { id } of [ended, suspended]) {
    store.sessionDir(id);
    store.locks.isHeld(`watcher-${id}`);
  }
  mkdirSync(join(store.dir, "runtime/older"), { recursive: true });
  await expect.poll(Date.now).toBeGreaterThan(Date.now() + 20);
  await call("tidy");
  expect([list("sessions").length, list("locks").length, list("runtime").length]).toEqual([2, 2, 2]);

  vi.setSystemTime(Date.now() + 6 * DAY_MS);
  onTestFinished(() => void vi.useRealTimers());
  await call("tidy");
  expect([list("sessions"), list("locks")]).toEqual([[suspended.id], [`watcher-${suspended.id}`]]);
  expect(list("runtime")).toContain("older");
  store.sessions.update(running.id, { state: "ended", pane: null });
  await call("tidy");
  expect(list("runtime")).toEqual([expect.not.stringContaining("older")]);
});
