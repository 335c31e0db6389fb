import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { blankSession, type Session } from "../../src/core/session.ts";
import { Store } from "../../src/store/store.ts";

/** A folder that lasts as long as the running test. */
export function scratchDir() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "pw-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

export function scratchStore() {
  const store = new Store(join(scratchDir(), "state"));
  onTestFinished(() => store.close());
  return store;
}

let count = 0;

/** Stores a suspended session, which no command tries to give a watcher. */
export function storeSession(store: Store, fields: Partial<Session> = {}) {
  const number = ++count;
  const session = blankSession({
    id: number.toString(16).padStart(12, "a"),
    name: `job${number}`,
    harness: "claude-code",
    cwd: "/project",
    project: "/project",
    title: "A task",
    state: "suspended",
    ...fields,
  });
  store.sessions.create(session);
  return session;
}
