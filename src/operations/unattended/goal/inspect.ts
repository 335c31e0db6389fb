import { reportError } from "../../../core/errors.ts";
import type { Goal } from "../../../core/unattended.ts";
import { type Turn, wantsChecks } from "../../../goal/loop.ts";
import { checksOf } from "../../../goal/wording.ts";
import { lastTurn } from "../../../watcher/duties/unattended/history.ts";
import { endRun, updateGoal } from "../../../watcher/duties/unattended/run-record.ts";
import type { Context } from "../../operation.ts";
import { defineErrand } from "../define-errand.ts";
import { requiredChecks, runChecks } from "../required-checks.ts";
import { folderState } from "./folder-state.ts";

/** A check can take this process down with it, as by using up the memory; the watcher then starts it again. */
const MAX_ATTEMPTS = 3;

export default defineErrand(async (context, id) => {
  const { store } = context;
  const attempts = store.records<number>("inspection-attempts");
  try {
    const attempt = (attempts.get(id) ?? 0) + 1;
    if (attempt > MAX_ATTEMPTS) throw new Error(`the process that runs them was killed ${MAX_ATTEMPTS} times.`);
    attempts.set(id, attempt, id);
    await inspect(context, id);
  } catch (error) {
    const reason = `The checks could not be run: ${reportError(error).message}`;
    endRun(store, id, { kind: "error", reason }, Date.now());
  }
  attempts.delete(id);
});

async function inspect(context: Context, id: string): Promise<void> {
  const { store, caller } = context;
  const { cwd, project, unattended } = store.sessions.get(id);
  if (!unattended?.goal) return;
  const required = [...new Set([...unattended.goal.required, ...(await requiredChecks(context, project))])];
  updateGoal(store, id, { required });

  const subject = subjectOf(context, id);
  if (!subject) return;
  const { goal, turn } = subject;
  const outdated = new AbortController();
  const isCurrent = (): boolean => subjectOf(context, id)?.key === subject.key;
  const stopListening = store.bell(id).listen(() => isCurrent() || outdated.abort());
  try {
    const found = await folderState(cwd, caller.env);
    const changed = found === null || found !== goal.fingerprint;
    const checks = wantsChecks(goal, turn) ? checksOf(goal) : [];
    const failure = await runChecks({ ...context, signal: outdated.signal }, checks, cwd);
    // What the checks write, such as a coverage report, is not the agent's progress.
    const fingerprint = checks.length > 0 ? await folderState(cwd, caller.env) : found;
    store.transaction(() => {
      if (!isCurrent()) return;
      const unchanged = changed ? 0 : goal.unchanged + 1;
      updateGoal(store, id, { fingerprint, unchanged, inspection: { turn: turn.seq, failure } });
    });
  } catch (error) {
    if (!outdated.signal.aborted) throw error;
  } finally {
    stopListening();
  }
}

/** What there is to inspect. Its key changes with the turn and the checks, and a result holds for one key alone. */
function subjectOf({ store }: Context, id: string): { goal: Goal; turn: Turn; key: string } | undefined {
  const session = store.sessions.get(id);
  const run = session.unattended;
  const turn = run && !run.ending && session.state === "idle" && lastTurn(store, session, run.judged);
  if (!turn || !run.goal || run.goal.unconfirmed.length > 0 || run.goal.inspection?.turn === turn.seq) return undefined;
  return { goal: run.goal, turn, key: JSON.stringify([turn.seq, checksOf(run.goal)]) };
}
