import * as z from "zod/mini";
import { PanewardError } from "../../../core/errors.ts";
import { optional } from "../../../core/schema.ts";
import { type Goal, parseSpan, type Unattended } from "../../../core/unattended.ts";
import { pastLimit } from "../../../goal/limits.ts";
import { checksOf, goalChanged } from "../../../goal/wording.ts";
import { spending } from "../../../watcher/duties/unattended/drive-run.ts";
import { updateRun } from "../../../watcher/duties/unattended/run-record.ts";
import { type Context, defineOperation } from "../../operation.ts";
import { assertMayDrive, sessionField } from "../../resolve.ts";
import { ensureWatcher } from "../../revive.ts";
import { awaitReceipt, ensureRunning } from "../../submit.ts";
import { assertMayBudget } from "../at-launch.ts";
import { askToConfirm, verifyField, withChecks } from "./checks.ts";
import {
  checkedText,
  type GoalSession,
  goalBlocks,
  goalView,
  hasGoal,
  maxIterationsField,
  resolveGoal,
  viewOf,
} from "./view.ts";

const input = z.strictObject({
  session: sessionField,
  goal: optional("The new text, in place of the old.", z.string()),
  verify: verifyField,
  drop: optional("Remove a check that was added with --verify. Only a person may.", z.array(z.string())),
  maxIterations: maxIterationsField,
  budget: optional("A new budget for the session, in US dollars. 0 removes it.", z.number().check(z.nonnegative())),
  timeLimit: optional("A new time limit, counted from now.", z.string()),
});
type Edit = z.output<typeof input>;

export default defineOperation({
  input,
  output: goalView,
  positional: "goal",
  examples: ['goal edit -s fix-auth "Fix the auth tests and the smoke tests"', "goal edit -s fix-auth --budget 20"],

  async run({ session: reference, ...edit }, context) {
    const { store, caller } = context;
    if (reference === undefined && edit.goal !== undefined) refuseLeadingName(context, edit.goal);
    const { id } = await ensureWatcher(context, resolveGoal(context, reference));
    const current = (): GoalSession => store.sessions.get(id) as GoalSession;
    assertMayDrive(context, current());
    // Tried first, so that a bad edit resumes nothing.
    edited(current(), edit, context);
    const tells = edit.goal !== undefined || current().unattended.ending !== null;
    if (tells) await ensureRunning(context, current());

    const request = store.transaction(() => {
      const before = current();
      const run = edited(before, edit, context);
      updateRun(store, id, run);
      if (run.goal.unconfirmed.length > before.unattended.goal.unconfirmed.length || before.unattended.ending) {
        askToConfirm(context, before, run.goal);
      }
      const tellsNow = tells || before.unattended.ending !== null;
      return tellsNow && store.inbox.post(id, { kind: "message", text: goalChanged(run, run.goal) }, caller.role);
    });
    if (request) await awaitReceipt(context, request);
    return viewOf(context, id);
  },
  present: goalBlocks,
});

/** `goal status` and `goal stop` take a bare name, which here would become the goal's text. */
function refuseLeadingName({ store }: Context, text: string): void {
  const named = store.sessions.named(text.trim().split(/\s/, 1)[0] ?? "");
  if (!named || !hasGoal(named)) return;
  throw new PanewardError(
    "usage",
    `It is not clear whether ${named.name} names the goal or begins its new text.`,
    `Name the goal with -s, as in: acc goal edit -s ${named.name} …`,
  );
}

function edited(session: GoalSession, edit: Edit, context: Context): Unattended & { goal: Goal } {
  const { store, settings } = context;
  const { name, unattended: old } = session;
  if (!old.ending && Object.values(edit).every((value) => value === undefined)) {
    throw new PanewardError(
      "usage",
      `The goal of ${name} is running, and nothing was given to change.`,
      "See: acc goal edit --help",
    );
  }
  if (old.ending && !old.over) {
    throw new PanewardError(
      "refused",
      `The goal of ${name} is still stopping.`,
      `Try again after: acc wait -s ${name}`,
    );
  }
  if (old.ending && old.force && session.origin.role === "person" && context.caller.role !== "person") {
    throw new PanewardError("refused", `A person launched ${name}, so only a person can put it in force mode again.`);
  }
  if (edit.budget !== undefined) assertMayBudget(context, old.budgetUsd, edit.budget || null);
  const now = Date.now();
  const afresh = {
    startedAt: now,
    continues: 0,
    recoveries: 0,
    judged: store.journal.head(),
    ending: null,
    over: false,
  };
  const run = {
    ...old,
    ...(old.ending && { ...afresh, deadline: now + settings.timeLimitSec * 1000 }),
    ...(edit.maxIterations !== undefined && { maxContinues: edit.maxIterations - 1 }),
    ...(edit.budget !== undefined && { budgetUsd: edit.budget || null }),
    ...(edit.timeLimit !== undefined && { deadline: now + parseSpan(edit.timeLimit) }),
    goal: editedGoal(old, edit, context),
  };
  const spent = old.ending && pastLimit(run, spending(store, { ...session, unattended: run }), now);
  if (spent)
    throw new PanewardError(
      "refused",
      `${name} would stop again at once. ${spent.reason}`,
      "Give a higher --budget, or --budget 0 for none.",
    );
  return run;
}

function editedGoal({ goal: old, ending }: GoalSession["unattended"], edit: Edit, context: Context): Goal {
  const dropped = (edit.drop ?? []).map((command) => command.trim());
  for (const command of dropped) {
    if (context.caller.role !== "person") throw new PanewardError("refused", "Only a person can remove a check.");
    if (old.required.includes(command)) {
      throw new PanewardError("refused", `\`${command}\` is one of the repository's required checks, so it stays.`);
    }
    if (!checksOf(old).includes(command)) {
      throw new PanewardError(
        "not_found",
        `The goal has no check \`${command}\`.`,
        "See its checks with: acc goal status",
      );
    }
  }
  const kept = (commands: string[]): string[] => commands.filter((command) => !dropped.includes(command));
  const goal = withChecks(
    { ...old, added: kept(old.added), unconfirmed: kept(old.unconfirmed) },
    edit.verify ?? [],
    context,
  );
  if (goal.mode === "verifier" && checksOf(goal).length === 0) {
    throw new PanewardError(
      "usage",
      "A verifier goal needs a check.",
      "Add another with --verify, in the same command.",
    );
  }
  const isNew = ending !== null || edit.goal !== undefined || edit.verify !== undefined || dropped.length > 0;
  return { ...goal, text: checkedText(edit.goal ?? old.text), ...(isNew && { inspection: null, unchanged: 0 }) };
}
