import * as z from "zod/mini";
import { type Block, line } from "../../../core/document.ts";
import { PanewardError } from "../../../core/errors.ts";
import { optional } from "../../../core/schema.ts";
import { maskText } from "../../../core/secrets.ts";
import { SESSION_STATES, type Session } from "../../../core/session.ts";
import { formatTime, formatUsd, oneLine } from "../../../core/text.ts";
import { ENDING_KINDS, GOAL_MODES, type Goal, type Unattended } from "../../../core/unattended.ts";
import { failureBlocks } from "../../../watcher/duties/unattended/run-record.ts";
import type { Context } from "../../operation.ts";
import { resolveSession } from "../../resolve.ts";
import { costOf, costSchema, formatCost } from "../../sessions/usage.ts";
import { checkMessage } from "../../submit.ts";
import { confirmationBlocks } from "./checks.ts";

export type GoalSession = Session & { unattended: Unattended & { goal: Goal } };

const RECENT = 200;
/** The text is repeated in every iteration's message. */
const MAX_TEXT = 50_000;

export const maxIterationsField = optional("How many turns the goal may take.", z.int().check(z.positive()));

export const goalView = z.object({
  id: z.string(),
  name: z.string(),
  state: z.enum(["running", "awaiting_confirmation", "succeeded", "failed", "stopped"]),
  ending: z.nullable(z.enum(ENDING_KINDS)),
  reason: z.nullable(z.string()),
  sessionState: z.enum(SESSION_STATES),
  goal: z.string(),
  mode: z.enum(GOAL_MODES),
  promise: z.nullable(z.string()),
  iteration: z.int(),
  maxIterations: z.int(),
  checks: z.object({ required: z.array(z.string()), added: z.array(z.string()), unconfirmed: z.array(z.string()) }),
  lastFailure: z.nullable(z.object({ command: z.string(), ending: z.string(), output: z.string() })),
  cost: costSchema,
  budgetUsd: z.nullable(z.number()),
  deadline: z.nullable(z.number()),
});
export type GoalView = z.output<typeof goalView>;

export function checkedText(text: string): string {
  if (text.length > MAX_TEXT) {
    const message = `The goal has ${text.length} characters, and the limit is ${MAX_TEXT}.`;
    throw new PanewardError("refused", message, "Save it to a file, and name that in the goal.");
  }
  checkMessage(text, "goal");
  return text.trim();
}

export function hasGoal(session: Session): session is GoalSession {
  return Boolean(session.unattended?.goal);
}

/** Running goals first, then the newest. */
export function recentGoals({ store }: Context): GoalSession[] {
  return store.sessions
    .inStates([...SESSION_STATES], { limit: RECENT })
    .filter(hasGoal)
    .sort((a, b) => Number(a.unattended.over) - Number(b.unattended.over) || b.createdAt - a.createdAt);
}

/** Unnamed, it is the conversation's goal, else the only one that runs, else the newest. */
export function resolveGoal(context: Context, ref: string | undefined): GoalSession {
  if (ref !== undefined) {
    const session = resolveSession(context, ref);
    if (hasGoal(session)) return session;
    throw new PanewardError("not_found", `${session.name} has no goal.`, "See the goals with: acc goal list");
  }
  const goals = recentGoals(context);
  const own = goals.find(({ id }) => id === context.caller.defaultSessionId);
  const running = goals.filter(({ unattended }) => !unattended.over);
  if (!own && running.length > 1) {
    const names = running.map(({ name }) => name).join(", ");
    throw new PanewardError("usage", `Several goals are running: ${names}.`, "Name one with -s.");
  }
  const goal = own ?? goals[0];
  if (goal) return goal;
  throw new PanewardError("not_found", "There is no goal.", "Start one with: acc goal start --verify 'npm test' GOAL");
}

export function viewOf({ store }: Context, id: string): GoalView {
  const { name, state, unattended: run } = store.sessions.get(id) as GoalSession;
  const { goal, ending } = run;
  return {
    id,
    name,
    state: stateOf(run, goal),
    ending: ending?.kind ?? null,
    reason: ending?.reason ?? null,
    sessionState: state,
    goal: maskText(goal.text),
    mode: goal.mode,
    promise: goal.mode === "ralph" ? goal.promise : null,
    iteration: run.continues + 1,
    maxIterations: run.maxContinues + 1,
    checks: { required: goal.required.map(maskText), added: goal.added.map(maskText), unconfirmed: goal.unconfirmed },
    lastFailure: goal.inspection?.failure ?? null,
    cost: costOf(store.usage.byModel(id)),
    budgetUsd: run.budgetUsd,
    deadline: run.deadline,
  };
}

function stateOf({ ending }: Unattended, goal: Goal): GoalView["state"] {
  if (!ending) return goal.unconfirmed.length > 0 ? "awaiting_confirmation" : "running";
  if (ending.kind === "succeeded") return "succeeded";
  return ending.kind === "stopped" || ending.kind === "interrupted" ? "stopped" : "failed";
}

export function goalBlocks(view: GoalView): Block[] {
  const { name, state, checks, lastFailure } = view;
  const cost = formatCost(view.cost);
  const rows: [string, string | false | null][] = [
    ["Goal", oneLine(view.goal, 300)],
    ["Iteration", `${view.iteration} of ${view.maxIterations}`],
    ["Promise", view.promise],
    ...checks.required.map((command): [string, string] => ["Required check", command]),
    ...checks.added.map((command): [string, string] => ["Check", command]),
    ["Cost", view.budgetUsd === null ? view.cost.responses > 0 && cost : `${cost} of ${formatUsd(view.budgetUsd)}`],
    ["Time limit", !view.ending && view.deadline !== null && formatTime(view.deadline)],
    ["Session", view.sessionState],
  ];
  return [
    line(
      `${name}: ${state.replace("_", " ")}`,
      state === "succeeded" ? "good" : state === "failed" ? "bad" : "heading",
    ),
    ...(view.reason ? [line(view.reason)] : []),
    { kind: "fields", rows: rows.filter((row): row is [string, string] => Boolean(row[1])) },
    ...failureBlocks(lastFailure),
    ...(state === "awaiting_confirmation" ? confirmationBlocks(view, checks.unconfirmed) : []),
  ];
}
