import { hash } from "node:crypto";
import * as z from "zod/mini";
import { type Block, line } from "../../../core/document.ts";
import { PanewardError } from "../../../core/errors.ts";
import { optional } from "../../../core/schema.ts";
import { maskText } from "../../../core/secrets.ts";
import type { Session } from "../../../core/session.ts";
import type { Goal } from "../../../core/unattended.ts";
import type { Context } from "../../operation.ts";

const MAX_CHECKS = 20;
/** What a person is asked to confirm must fit on a phone, with nothing hidden. */
const PLAIN_COMMAND = /^[^\p{C}\u2028\u2029]{1,500}$/u;

export const verifyField = optional(
  "A shell command that must exit 0. It runs besides the repository's required checks.",
  z.array(z.string()).check(z.maxLength(MAX_CHECKS)),
);

/** The goal with more checks. Those that a model made up wait for a person. */
export function withChecks(goal: Goal, commands: string[], { caller, settings }: Context): Goal {
  const given = commands.map((command) => command.trim());
  if (given.includes("")) {
    throw new PanewardError(
      "usage",
      "A check is empty, so it could never fail.",
      "Give a command, as in --verify 'npm test'.",
    );
  }
  const known = [...goal.required, ...goal.added];
  const isAllowed = (command: string): boolean =>
    caller.role === "person" || known.includes(command) || settings.trustedVerifierCommands.includes(command);
  const added = [...new Set([...goal.added, ...given.filter(isAllowed)])];
  const unconfirmed = [...new Set([...goal.unconfirmed, ...given])].filter((command) => !added.includes(command));
  if (unconfirmed.some((command) => !PLAIN_COMMAND.test(command) || maskText(command) !== command)) {
    throw new PanewardError(
      "usage",
      "A check that needs confirming must be one line of at most 500 characters, with no secret in it.",
      "Put it in a script, and name the script.",
    );
  }
  return { ...goal, added, unconfirmed };
}

/** Names a list of checks, so that a button confirms only what its message showed. */
export function checksId(commands: string[]): string {
  return hash("sha256", JSON.stringify(commands)).slice(0, 12);
}

export function confirmationBlocks({ id, name }: { id: string; name: string }, commands: string[]): Block[] {
  const checks = checksId(commands);
  return [
    line(`A model wants these checks run for ${name}. They run as you, outside the agent's sandbox.`, "attention"),
    ...commands.map((text): Block => ({ kind: "code", text, language: "bash" })),
    {
      kind: "actions",
      actions: [
        {
          label: "Allow them",
          operation: "goal confirm",
          input: { session: id, checks },
          typed: `goal confirm ${name} --checks ${checks}`,
        },
        { label: "Stop the goal", operation: "goal stop", input: { session: id }, typed: `goal stop ${name}` },
      ],
    },
  ];
}

export function askToConfirm({ store }: Context, { id, name }: Session, { unconfirmed }: Goal): void {
  if (unconfirmed.length === 0) return;
  const data = { kind: "confirmation", checks: unconfirmed };
  store.journal.append(id, { type: "goal", blocks: confirmationBlocks({ id, name }, unconfirmed), urgent: true, data });
}
