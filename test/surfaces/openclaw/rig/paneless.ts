import { randomBytes } from "node:crypto";
import type { Session } from "../../../../src/core/session.ts";
import type { Store } from "../../../../src/store/store.ts";

/** A stored session with no pane, for events that are written straight into the journal. */
export function panelessSession(store: Store, name: string, fields: Partial<Session> = {}) {
  const session: Session = {
    id: randomBytes(8).toString("hex"),
    name,
    harness: "claude-code",
    cwd: store.dir,
    project: store.dir,
    title: "A task",
    origin: { role: "person", depth: 0 },
    createdAt: Date.now(),
    updatedAt: Date.now(),
    model: null,
    effort: null,
    permissionMode: "plan",
    planReviewer: "person",
    locations: {},
    conversationId: null,
    state: "suspended",
    reason: "idle",
    crashed: false,
    pausedUntil: null,
    prompt: null,
    background: null,
    tasks: [],
    limits: [],
    contextWindow: null,
    pane: null,
    watcherPid: null,
    digestEvery: null,
    worktree: null,
    unattended: null,
    ...fields,
  };
  store.sessions.create(session);
  return session;
}
