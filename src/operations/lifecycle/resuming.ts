import { existsSync } from "node:fs";
import { PanewardError } from "../../core/errors.ts";
import type { Harness, LaunchSpec } from "../../core/harness.ts";
import { isLive, type Session } from "../../core/session.ts";
import { dropPrompt } from "../../watcher/belief.ts";
import { Ledger } from "../../watcher/ledger.ts";
import { startLock } from "../../watcher/locks.ts";
import { LAUNCH_STEPS } from "../launch-steps.ts";
import type { Context } from "../operation.ts";
import { assertRoom, environmentFor, openPane, reclaimRoom } from "../panes.ts";
import { assertCan, harnessNamed, requireProgram } from "../programs.ts";
import { hasStarted } from "../revive.ts";
import { freeName } from "../sessions/names.ts";
import { startWatcher } from "../watchers.ts";

/** Gives a session without a pane a new one, on the same conversation, with its model, effort and mode. */
export async function resumeSession(context: Context, id: string, change: Partial<Session> = {}): Promise<Session> {
  const { store } = context;
  await reclaimRoom(context);
  return store.locks.holding(startLock(id), async () => {
    const resting = store.sessions.get(id);
    if (isLive(resting)) return resting;
    // Its worktree may be missing or half set up.
    if (!hasStarted(store, resting))
      throw new PanewardError("refused", `${resting.name} never started.`, "Launch it again.");
    const harness = await harnessNamed(context, resting.harness);
    assertCan(harness, "resume");
    const program = await requireProgram(context, harness, environmentFor(context, harness, resting));
    // Once it is live, no clean-up takes its folder away.
    store.transaction(() => {
      assertRoom(context);
      const name = resting.state === "ended" ? freeName(store, resting.name) : resting.name;
      store.sessions.update(id, { ...change, name, state: "starting", reason: null, crashed: false });
    });
    let resume: LaunchSpec["resume"];
    try {
      for (const step of LAUNCH_STEPS) await step.beforeResume?.(store.sessions.get(id), context);
      const session = store.sessions.get(id);
      if (!existsSync(session.cwd)) {
        throw new PanewardError(
          "refused",
          `The folder of ${session.name} is gone: ${session.cwd}`,
          "Restore it, or launch anew.",
        );
      }
      resume = await conversationToResume(context, harness, session);
      await openPane(context, session, harness, program, resume);
    } catch (error) {
      store.sessions.update(id, ({ cwd, worktree }) => ({ ...resting, cwd, worktree }));
      throw error;
    }
    const ledger = new Ledger(store, id);
    ledger.commit(() => {
      // Anyone else's prompt stays answerable, though the new pane does not show it.
      if (resting.prompt?.audience === "paneward") dropPrompt(ledger, "closed by the resume");
      if (resume?.fork && resume.conversationId === resting.conversationId) {
        ledger.emit({
          type: "notice",
          level: "info",
          text: "The conversation is open elsewhere, so this is a fork of it.",
        });
      }
    });
    return startWatcher(context, id);
  });
}

/** Null where nothing was ever said: some harnesses then have no conversation to resume. */
async function conversationToResume(
  context: Context,
  harness: Harness,
  session: Session,
): Promise<LaunchSpec["resume"]> {
  const { conversationId, forkedFrom, locations } = session;
  if (conversationId) {
    const [found] = await harness.conversations({ env: locations, id: conversationId, limit: 1 });
    if (found?.open) assertCan(harness, "fork");
    if (found || context.store.journal.last(session.id, "user")) return { conversationId, fork: found?.open ?? false };
  }
  return forkedFrom ? { conversationId: forkedFrom, fork: true } : null;
}
