import * as z from "zod/mini";
import { formatDuration } from "../../core/duration.ts";
import { PanewardError } from "../../core/errors.ts";
import { optional } from "../../core/schema.ts";
import type { PermissionMode, Session } from "../../core/session.ts";
import { counted, formatUsd } from "../../core/text.ts";
import { drivesItself, type Goal, parseSpan, type Unattended } from "../../core/unattended.ts";
import { opening } from "../../goal/wording.ts";
import { digestPlaces } from "../../watcher/duties/unattended/send-digests.ts";
import type { LaunchStep, StepResult } from "../launch-step.ts";
import type { Context } from "../operation.ts";
import { harnessNamed } from "../programs.ts";
import { assertWithinRights } from "../sessions/choices.ts";

export const unattendedFields = {
  force: optional("Run with nobody there: answer forms, approve plans and continue until finished.", z.boolean()),
  maxContinues: optional("How often force mode tells the agent to continue.", z.int().check(z.nonnegative())),
  budget: optional("Stop once the session has cost this many US dollars.", z.number().check(z.positive())),
  timeLimit: optional("Stop after this long, such as 90m or 8h.", z.string()),
  instant: optional("Stream each event to chat.", z.boolean()),
  summary: optional("Send digests in place of the stream. Prompts and endings still go out at once.", z.boolean()),
  every: optional("How often a digest is sent: a duration or a cron expression. It implies --summary.", z.string()),
};

/** Some of the launch's own fields matter here, where they were given. */
export type RunInput = z.output<z.ZodMiniObject<typeof unattendedFields>> & {
  permissionMode?: PermissionMode;
  planApproval?: string;
  task?: string;
};

export const unattendedStep: LaunchStep<typeof unattendedFields> = {
  async run(session, input, context) {
    const digestNotes = await scheduleDigests(session, input, context);
    const run = await beginRun(session, input, context);
    return { ...run, notes: [...(run.notes ?? []), ...digestNotes] };
  },

  async beforeResume({ name, unattended }, { caller }) {
    if (unattended?.ending?.kind === "budget" && caller.role !== "person") {
      throw new PanewardError("refused", `${name} was stopped by its budget.`, "Only a person can resume it.");
    }
  },
};

/** Stores the session's run, if the launch asks for one. */
export async function beginRun(
  session: Session,
  input: RunInput,
  context: Context,
  loop?: { goal: Goal; maxIterations: number },
): Promise<StepResult> {
  const { store, settings } = context;
  const force = input.force ?? (settings.force && input.task !== undefined);
  if (input.maxContinues !== undefined && !force) {
    throw new PanewardError("usage", "--max-continues limits force mode, which is not on.", "Add --force.");
  }
  if (input.force && input.task === undefined) throw new PanewardError("usage", "--force needs a task to see through.");
  const loops = force || loop !== undefined;
  const earlier = session.unattended;
  // A session's budget holds for its later tasks too, as long as the run that it came with has not ended.
  const standing = earlier?.ending ? undefined : earlier?.budgetUsd;
  if (standing && input.budget) assertMayBudget(context, standing, input.budget);
  const budgetUsd = input.budget ?? standing ?? (loops ? (settings.budgetUsd ?? null) : null);
  const defaultLimit = loops ? settings.timeLimitSec * 1000 : null;
  const limitMs = input.timeLimit === undefined ? defaultLimit : parseSpan(input.timeLimit);
  if (input.budget === undefined && limitMs === null) return {};
  if (drivesItself(earlier)) {
    const hint = "Send it a message, or change a goal with: acc goal edit";
    throw new PanewardError("refused", `${session.name} is in an unattended run already.`, hint);
  }
  const harness = await harnessNamed(context, session.harness);
  if (budgetUsd !== null && !harness.capabilities.includes("usage")) {
    const message = `${harness.title} does not report what it spends, so a budget cannot be enforced.`;
    throw new PanewardError("refused", message, "Use --time-limit instead of --budget or the budgetUsd setting.");
  }

  const run: Unattended = {
    force,
    goal: loop?.goal ?? null,
    maxContinues: loop ? loop.maxIterations - 1 : (input.maxContinues ?? settings.maxAutoContinues),
    continues: 0,
    recoveries: 0,
    budgetUsd,
    startedAt: Date.now(),
    deadline: limitMs === null ? null : Date.now() + limitMs,
    judged: store.journal.head(),
    ending: null,
    over: false,
  };
  const { planReviewer } = store.sessions.update(session.id, {
    unattended: run,
    // The approving of plans was the earlier run's, and ends with it.
    ...(earlier?.force && session.planReviewer === "paneward" && !input.planApproval && { planReviewer: "person" }),
    ...(force && forcedModes(session, input, context)),
  });

  const limits = [
    loop ? counted(loop.maxIterations, "iteration") : force && counted(run.maxContinues, "continue"),
    limitMs !== null && formatDuration(limitMs),
    budgetUsd !== null && formatUsd(budgetUsd),
  ];
  const waits = loops && planReviewer !== "paneward" && session.permissionMode === "plan";
  return {
    instructions: loops ? opening(run) : undefined,
    notes: [
      `${force ? "Force mode stops" : "It stops"} after at most ${limits.filter(Boolean).join(" or ")}.`,
      ...(waits ? [`Its plan will wait for approval.${force ? "" : " With --force it would not."}`] : []),
    ],
  };
}

/** A model may lower a budget, but not raise or remove it. */
export function assertMayBudget({ caller }: Context, old: number | null, wanted: number | null): void {
  if (caller.role !== "person" && (wanted ?? Infinity) > (old ?? Infinity)) {
    throw new PanewardError("refused", "Only a person can raise or remove a budget.");
  }
}

function forcedModes(session: Session, input: RunInput, context: Context): Partial<Session> {
  const { settings, caller } = context;
  // Where the operator wants to see every plan, a model cannot get round that by asking for force mode.
  const reviewed = input.planApproval === "ask" || (settings.planApproval === "ask" && caller.role !== "person");
  if (reviewed) return {};
  // Whatever mode it starts in, an approved plan goes on in this one.
  assertWithinRights(context, "auto");
  // A harness that runs already keeps the mode that it has.
  const chosen = input.permissionMode !== undefined || session.permissionMode === "bypassPermissions" || session.pane;
  return { planReviewer: "paneward", permissionMode: chosen ? session.permissionMode : "auto" };
}

async function scheduleDigests(session: Session, input: RunInput, context: Context): Promise<string[]> {
  const { store, settings, caller } = context;
  if (input.instant && (input.summary || input.every !== undefined)) {
    throw new PanewardError(
      "usage",
      "--instant streams, while --summary and --every send digests.",
      "Give one or the other.",
    );
  }
  const streams =
    input.summary === undefined ? input.every === undefined && (input.instant ?? settings.instant) : !input.summary;
  if (streams) return [];

  // Most launches need neither node-cron nor a look at every file.
  const [{ nextDigestTime }, { fingerprint }] = await Promise.all([
    import("../../digest/schedule.ts"),
    import("../../worktree/snapshot.ts"),
  ]);
  const every = input.every ?? settings.every;
  const place = { seq: store.journal.head(), time: Date.now(), verdict: null, nextAt: nextDigestTime(every) };
  digestPlaces(store).set(
    session.id,
    { ...place, fingerprint: await fingerprint(session.cwd, caller.env) },
    session.id,
  );
  store.sessions.update(session.id, { digestEvery: every });
  return [`Digests replace the stream (${every}).`];
}
