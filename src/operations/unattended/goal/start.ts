import * as z from "zod/mini";
import { PanewardError } from "../../../core/errors.ts";
import { described, optional } from "../../../core/schema.ts";
import { maskText } from "../../../core/secrets.ts";
import { GOAL_MODES, type Goal } from "../../../core/unattended.ts";
import { DEFAULT_PROMISE } from "../../../goal/promise.ts";
import { checksOf } from "../../../goal/wording.ts";
import type { LaunchStep } from "../../launch-step.ts";
import { defineOperation } from "../../operation.ts";
import { launchedSchema, presentLaunched } from "../../sessions/launched.ts";
import { launchFields, launchSession } from "../../sessions/launching.ts";
import { beginRun } from "../at-launch.ts";
import { requiredChecks } from "../required-checks.ts";
import { askToConfirm, confirmationBlocks, verifyField, withChecks } from "./checks.ts";
import { folderState } from "./folder-state.ts";
import { checkedText, goalView, maxIterationsField, viewOf } from "./view.ts";

const { maxContinues: _, ...sharedFields } = launchFields;

export default defineOperation({
  input: z.strictObject({
    task: described("The goal.", z.string()),
    verify: verifyField,
    mode: optional(
      "What ends it: its checks (verifier), or the agent's promise and then its checks (ralph).",
      z.enum(GOAL_MODES),
    ),
    promise: optional(
      `In ralph mode, the line that says the goal is met. Unset, it is ${DEFAULT_PROMISE}.`,
      z.string(),
    ),
    maxIterations: maxIterationsField,
    ...sharedFields,
  }),
  output: z.extend(launchedSchema, { goal: goalView }),
  positional: "task",
  examples: [
    "goal start --force --verify 'npm test' \"Fix the flaky auth tests\"",
    'goal start --mode ralph --max-iterations 20 "Work through TODO.md"',
  ],

  async run({ verify = [], mode, promise, maxIterations, ...input }, context) {
    if (promise !== undefined && mode === "verifier") {
      throw new PanewardError(
        "usage",
        "In verifier mode only the checks count.",
        "Leave out --promise, or use --mode ralph.",
      );
    }
    const blank: Goal = {
      text: checkedText(input.task),
      mode: "ralph",
      promise: checkedPromise(promise ?? DEFAULT_PROMISE),
      required: [],
      added: [],
      unconfirmed: [],
      fingerprint: null,
      inspection: null,
      unchanged: 0,
    };

    const step: LaunchStep<typeof launchFields> = {
      async run(session) {
        const checked = withChecks(
          { ...blank, required: await requiredChecks(context, session.project) },
          verify,
          context,
        );
        const hasChecks = checksOf(checked).length > 0;
        if (mode === "verifier" && !hasChecks) {
          throw new PanewardError("usage", "A verifier goal needs a check.", "Give one, as in --verify 'npm test'.");
        }
        const goal: Goal = {
          ...checked,
          mode: mode ?? (hasChecks && promise === undefined ? "verifier" : "ralph"),
          fingerprint: await folderState(session.cwd, context.caller.env),
        };
        askToConfirm(context, session, goal);
        const loop = { goal, maxIterations: maxIterations ?? context.settings.maxGoalIterations };
        return beginRun(session, input, context, loop);
      },
    };
    // The goal's own step begins the run, so the launch's must find nothing to begin one for.
    const launched = await launchSession(
      { ...input, force: false, budget: undefined, timeLimit: undefined },
      context,
      step,
    );
    return { ...launched, goal: viewOf(context, launched.session.id) };
  },

  present: ({ goal, ...launched }) => [
    ...presentLaunched({ ...launched, notes: [finishNote(goal), ...launched.notes] }),
    ...(goal.checks.unconfirmed.length > 0 ? confirmationBlocks(goal, goal.checks.unconfirmed) : []),
  ],
});

function checkedPromise(given: string): string {
  const promise = given.trim().replace(/^<promise>\s*(.*?)\s*<\/promise>$/, "$1");
  if (/^[^\p{C}]{1,200}$/u.test(promise) && maskText(promise) === promise) return promise;
  throw new PanewardError(
    "usage",
    "A promise must be one line of 1 to 200 characters.",
    "Use a word, such as SHIPPED.",
  );
}

function finishNote({ promise, checks }: z.output<typeof goalView>): string {
  const commands = new Set([...checks.required, ...checks.added, ...checks.unconfirmed]);
  const conditions = [
    promise && `the agent says ${promise}`,
    ...[...commands].map((command) => `\`${command}\` passes`),
  ];
  return `The goal is met when ${conditions.filter(Boolean).join(" and ")}.`;
}
