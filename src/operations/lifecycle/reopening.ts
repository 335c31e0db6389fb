import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { PanewardError } from "../../core/errors.ts";
import { isLive, isWider, type Session } from "../../core/session.ts";
import type { WorktreeStrategy } from "../../core/worktree.ts";
import { withCaller } from "../context.ts";
import { withInstructions } from "../launch-step.ts";
import { LAUNCH_STEPS, stepFields } from "../launch-steps.ts";
import type { Context } from "../operation.ts";
import { withLocations } from "../panes.ts";
import { assertCan, harnessNamed } from "../programs.ts";
import { assertMayDrive, findSession } from "../resolve.ts";
import { ensureWatcher } from "../revive.ts";
import { chooseEffort, chooseMode, chooseModel, choosePlanReviewer } from "../sessions/choices.ts";
import type { Launched } from "../sessions/launched.ts";
import { type LaunchInput, launchSession } from "../sessions/launching.ts";
import { freeName } from "../sessions/names.ts";
import { sendText } from "../sessions/sending.ts";
import { viewOf } from "../sessions/view.ts";
import { awaitReady, checkMessage, submit } from "../submit.ts";
import { worktreeStep } from "../worktree/at-launch.ts";
import { type Past, pastOf, recentConversations } from "./history.ts";
import { resumeSession } from "./resuming.ts";

export type ReopenInput = Omit<LaunchInput, "from"> & { fork?: boolean; rewind?: number };

/** By a session's name or id, or a harness's own id for the conversation. */
export async function findPast(context: Context, reference: string, harness?: string): Promise<Past> {
  const session = findSession(context, reference);
  const [past] = session
    ? [pastOf(session)]
    : await recentConversations(context, { id: reference.trim(), harness, limit: 1 });
  if (past) return past;
  throw new PanewardError(
    "not_found",
    `There is no session or conversation "${reference.slice(0, 80)}".`,
    "See the recent ones: acc resume",
  );
}

/** Goes on with an earlier conversation: in its own session if it has one and no fork is wanted, else in a new one. */
export function reopen(context: Context, past: Past, input: ReopenInput): Promise<Launched> {
  const { store } = context;
  if (past.sessionId || past.open || input.fork) return takeUp(context, past, input);
  // It does not show as open until its harness is up, so two callers at once would each give it a session.
  return store.locks.holding(`conversation-${hash("sha256", past.id)}`, () => {
    const session = store.sessions.withConversation(past.id);
    return takeUp(context, session ? pastOf(session) : past, input);
  });
}

async function takeUp(context: Context, past: Past, { fork, rewind, ...input }: ReopenInput): Promise<Launched> {
  const { store } = context;
  const harness = await harnessNamed(context, past.harness);
  if (input.harness && (await harnessNamed(context, input.harness)).id !== harness.id) {
    throw new PanewardError("usage", `That conversation is ${harness.title}'s, and no other harness can take it up.`);
  }
  if (input.task !== undefined) checkMessage(input.task, "task");
  if (rewind) assertCan(harness, "rewind");
  const source = past.sessionId ? await ensureWatcher(context, store.sessions.get(past.sessionId)) : undefined;
  if (source) assertMayDrive(context, source);
  if (source && !fork) return reopenInPlace(context, source, input, rewind);

  const forks = Boolean(fork || past.open);
  assertCan(harness, forks ? "fork" : "resume");
  if (source && !source.conversationId) {
    throw new PanewardError("refused", `${source.name} has no conversation to fork yet.`);
  }
  const launched = await launchSession(
    {
      ...input,
      harness: harness.id,
      name: input.name ?? (source && freeName(store, `${source.name.slice(0, 50)}-fork`)),
      cwd: input.cwd ?? (existsSync(past.cwd) ? past.cwd : (source?.project ?? past.cwd)),
      model: input.model ?? source?.model ?? undefined,
      effort: input.effort ?? source?.effort ?? undefined,
      permissionMode: input.permissionMode ?? source?.permissionMode,
      worktree: input.worktree ?? strategyForFork(source),
      from: { conversationId: past.id, fork: forks, title: past.title, rewind },
    },
    source ? withCaller(context, { env: withLocations(context.caller.env, harness, source) }) : context,
  );
  if (!fork && forks) launched.notes.push("The conversation is open elsewhere, so this is a fork of it.");
  return launched;
}

/** A fork of isolated work is isolated too. It is one of two attempts, so nothing lands it unasked. */
function strategyForFork(source?: Session): WorktreeStrategy {
  const strategy = source?.worktree?.strategy ?? "off";
  return strategy === "auto-merge" || strategy === "auto-pr" ? "ask" : strategy;
}

async function reopenInPlace(
  context: Context,
  source: Session,
  input: ReopenInput,
  rewind?: number,
): Promise<Launched> {
  const { store } = context;
  const { id, name } = source;
  const harness = await harnessNamed(context, source.harness);
  assertNotLoosened(context, source, input);
  const change: Partial<Session> = {
    ...(input.model && { model: chooseModel(context, harness, input.model) }),
    ...(input.effort && { effort: chooseEffort(context, harness, input.effort) }),
    ...(input.permissionMode && { permissionMode: chooseMode(context, harness, input.permissionMode) }),
  };
  if (isLive(source) && Object.entries(change).some(([field, value]) => source[field as keyof Session] !== value)) {
    throw new PanewardError(
      "refused",
      `${name} is running, so its model, effort and mode are set.`,
      `Suspend it first: acc suspend -s ${name}`,
    );
  }
  if (input.base || (input.worktree && input.worktree !== (source.worktree?.strategy ?? "off"))) {
    throw new PanewardError("usage", `${name} goes on where it worked before.`, "Fork it to give it another worktree.");
  }
  if (input.planApproval) store.sessions.update(id, { planReviewer: choosePlanReviewer(context, input.planApproval) });
  await resumeSession(context, id, change);
  await awaitReady(context, id);
  const results = [];
  if (Object.keys(stepFields).some((field) => field in input && field !== "worktree")) {
    for (const step of LAUNCH_STEPS)
      if (step !== worktreeStep) results.push(await step.run(store.sessions.get(id), input, context));
  }
  if (rewind) await submit(context, store.sessions.get(id), { kind: "rewind", turns: rewind });
  const text = input.task && withInstructions(input.task, results);
  const receipt = text ? await sendText(context, store.sessions.get(id), text) : null;
  return {
    session: viewOf(store.sessions.get(id)),
    delivery: receipt && { status: receipt.status, reason: receipt.reason },
    notes: [
      ...(input.name && input.name !== name ? ["It keeps its name. Only a fork gets another."] : []),
      ...results.flatMap(({ notes }) => notes ?? []),
    ],
  };
}

/** A model may carry a person's session on, but not take its decisions away from them. */
function assertNotLoosened(
  { caller }: Context,
  source: Session,
  { planApproval, permissionMode, force }: ReopenInput,
): void {
  if (caller.role === "person" || source.origin.role !== "person") return;
  const widens = permissionMode && isWider(permissionMode, source.permissionMode);
  if (widens || force || (planApproval && planApproval !== "ask")) {
    throw new PanewardError(
      "refused",
      `A person launched ${source.name}, so only a person can let it do more unasked.`,
    );
  }
}
