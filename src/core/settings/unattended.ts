import * as z from "zod/mini";
import { defaulted, described, optional } from "../schema.ts";

export const unattendedSettings = () => {
  const positive = z.number().check(z.positive());
  const count = z.int().check(z.nonnegative());
  const commands = z.array(z.string().check(z.regex(/\S/, "A command cannot be empty.")));

  const verificationPolicies = z.strictObject({
    repositories: optional(
      "The checks of particular repositories. Linked worktrees share their repository's.",
      z.array(
        z.strictObject({
          repository: described(
            "The repository's folder.",
            z.string().check(z.regex(/^(\/|~\/)/, "Give a path that starts with / or ~/.")),
          ),
          requiredCommands: described("Shell commands that must all exit 0.", commands),
        }),
      ),
    ),
    defaultRequiredCommands: optional("The checks of every repository that is not listed.", commands),
  });

  return {
    force: defaulted("Launch in force mode unless told otherwise.", z.boolean(), false),
    maxAutoContinues: defaulted("How often force mode tells an agent to continue.", count, 5),
    maxGoalIterations: defaulted("How many turns a goal may take.", z.int().check(z.positive()), 10),
    budgetUsd: optional("The budget for forced runs and goals that name none.", positive),
    timeLimitSec: defaulted("The time limit for forced runs and goals that name none.", positive, 43_200),
    nudgeAfterSec: defaulted("Silence after which a run is nudged, and any other session is reported.", positive, 600),
    recoverAfterSec: defaulted("Silence after which a run is restarted and resumed.", positive, 1800),
    maxRecoveries: defaulted("How often a run is resumed after a stall or a reboot.", count, 3),
    limitRetrySec: defaulted("The wait at a usage limit that does not say when it resets.", positive, 900),
    goalVerificationPolicies: defaulted("The checks that goals and merges must pass.", verificationPolicies, {}),
    trustedVerifierCommands: defaulted("Checks that a model may add to a goal without asking.", commands, []),
    checkTimeoutSec: defaulted("How long one check may run.", positive, 600),
    instant: defaulted("Stream events to chat. If false, digests replace the stream.", z.boolean(), true),
    every: defaulted("How often a session's digest is sent: a duration or a cron expression.", z.string(), "5m"),
    remindAfterSec: defaulted("How long a decision waits before its one reminder.", positive, 3600),
    retentionDays: defaulted("How long an ended session's output is kept.", positive, 30),
  };
};
