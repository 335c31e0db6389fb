import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import * as z from "zod/mini";
import { PanewardError, reportError } from "../../core/errors.ts";
import type { Harness, LaunchSpec } from "../../core/harness.ts";
import { MAX_NESTING } from "../../core/limits.ts";
import { optional } from "../../core/schema.ts";
import { maskText } from "../../core/secrets.ts";
import { blankSession, type Origin, PERMISSION_MODES, PLAN_APPROVALS, type Session } from "../../core/session.ts";
import { oneLine } from "../../core/text.ts";
import { DEFAULT_HARNESS } from "../../harness/registry.ts";
import { startLock } from "../../watcher/locks.ts";
import { type LaunchStep, type StepResult, withInstructions } from "../launch-step.ts";
import { LAUNCH_STEPS, stepFields } from "../launch-steps.ts";
import type { Context } from "../operation.ts";
import { assertRoom, locationsIn, openPane, reclaimRoom } from "../panes.ts";
import { harnessNamed, requireProgram } from "../programs.ts";
import { callingWorker } from "../resolve.ts";
import { awaitReady, awaitReceipt, checkMessage, type Receipt, submit } from "../submit.ts";
import { startWatcher } from "../watchers.ts";
import { chooseEffort, chooseFolder, chooseMode, chooseModel, choosePlanReviewer } from "./choices.ts";
import type { Launched } from "./launched.ts";
import { checkedName, freeName, isTaken, nameFor } from "./names.ts";
import { viewOf } from "./view.ts";

const TITLE_LENGTH = 120;

export const launchFields = {
  name: optional("A name for the session. Without it, one is made from the task.", z.string()),
  cwd: optional("The folder to work in.", z.string()),
  harness: optional("The agent to run. `acc harnesses` lists them.", z.string()),
  model: optional("The model, as the harness names it, with or without its provider.", z.string()),
  effort: optional("The reasoning effort, such as low, medium or high.", z.string()),
  permissionMode: optional("What the agent may do unasked. By default it plans first.", z.enum(PERMISSION_MODES)),
  planApproval: optional(
    "Who reviews plans: a person (ask), the launching orchestrator (delegate), or nobody (approve).",
    z.enum(PLAN_APPROVALS),
  ),
  ...stepFields,
};

export type LaunchInput = z.output<z.ZodMiniObject<typeof launchFields>> & {
  /** Without it, the session comes up idle. */
  task?: string;
  /** An earlier conversation to go on from, less its last `rewind` turns. */
  from?: NonNullable<LaunchSpec["resume"]> & { title: string; rewind?: number };
};

/** Makes a session, its pane and its watcher, and resolves once the task has been delivered or held. */
export async function launchSession(
  input: LaunchInput,
  context: Context,
  extraStep?: LaunchStep<typeof launchFields>,
): Promise<Launched> {
  const { store, settings, caller } = context;
  const { task, from } = input;
  if (task !== undefined) checkMessage(task, "task");
  const harness = await harnessNamed(context, input.harness ?? settings.defaultHarness ?? DEFAULT_HARNESS);
  const draft = draftSession(input, context, harness);
  const program = await requireProgram(context, harness, caller.env);
  const { id } = draft;
  const results: StepResult[] = [];

  await reclaimRoom(context);
  const request = await store.locks.holding(startLock(id), async () => {
    reserve(context, draft, input.name !== undefined);
    let posted: ReturnType<typeof store.inbox.post> | undefined;
    try {
      for (const step of [...LAUNCH_STEPS, ...(extraStep ? [extraStep] : [])]) {
        results.push(await step.run(store.sessions.get(id), input, context));
      }
      // Posted first, the task is delivered even if the launcher does not live to see it.
      if (task !== undefined && !from?.rewind)
        posted = store.inbox.post(
          id,
          { kind: "message", text: withInstructions(task, results), first: true },
          caller.role,
        );
      await openPane(context, store.sessions.get(id), harness, program, from ?? null);
    } catch (error) {
      for (const { undo } of results.toReversed()) await undo?.();
      store.sessions.delete(id);
      rmSync(store.sessionDir(id), { recursive: true });
      throw error;
    }
    await startWatcher(context, id).catch((error) => {
      // Its pane and its task stay, so a second launch would make a second worker.
      const { name } = store.sessions.get(id);
      throw new PanewardError(
        "failed",
        `${name} has started, but nothing watches it yet. ${reportError(error).message}`,
        `Do not launch it again. Once that is put right, this carries it on: acc explain -s ${name}`,
      );
    });
    return posted;
  });

  let delivery: Receipt | null = null;
  if (request) delivery = await awaitReceipt(context, request);
  else {
    const session = await awaitReady(context, id);
    if (from?.rewind) await submit(context, session, { kind: "rewind", turns: from.rewind });
    if (task !== undefined)
      delivery = await submit(context, session, { kind: "message", text: withInstructions(task, results) });
  }
  const caveats = harness.caveat && draft.permissionMode !== "bypassPermissions" ? [harness.caveat] : [];
  const notes = [...caveats, ...results.flatMap((result) => result.notes ?? [])];
  return { session: viewOf(store.sessions.get(id)), delivery, notes };
}

function draftSession(input: LaunchInput, context: Context, harness: Harness): Session {
  const cwd = chooseFolder(context, input.cwd);
  const subject = input.task ?? input.from?.title ?? "";
  return blankSession({
    id: randomBytes(6).toString("hex"),
    name: input.name === undefined ? nameFor(subject) : checkedName(input.name),
    harness: harness.id,
    cwd,
    title: oneLine(maskText(subject.slice(0, 10 * TITLE_LENGTH)), TITLE_LENGTH),
    origin: originOf(context),
    model: chooseModel(context, harness, input.model),
    effort: chooseEffort(context, harness, input.effort),
    permissionMode: chooseMode(context, harness, input.permissionMode),
    planReviewer: choosePlanReviewer(context, input.planApproval),
    locations: locationsIn(context.caller.env, harness),
  });
}

function originOf(context: Context): Origin {
  const { role, route, agentSessionKey } = context.caller;
  const parent = callingWorker(context);
  const depth = parent ? parent.origin.depth + 1 : 0;
  if (depth > MAX_NESTING) {
    throw new PanewardError(
      "refused",
      `Workers may be nested ${MAX_NESTING} deep, and this one would be deeper.`,
      "Do the work in this session.",
    );
  }
  return {
    role: role === "orchestrator" ? role : "person",
    route: route ?? parent?.origin.route,
    agentSessionKey,
    parentId: parent?.id,
    depth,
  };
}

function reserve(context: Context, draft: Session, nameWasGiven: boolean): void {
  const { store } = context;
  store.transaction(() => {
    assertRoom(context);
    if (nameWasGiven && isTaken(store, draft.name)) {
      throw new PanewardError(
        "refused",
        `A session named ${draft.name} exists already.`,
        `Go on with it (acc send -s ${draft.name} …), stop it, or choose another name.`,
      );
    }
    store.sessions.create({ ...draft, name: freeName(store, draft.name) });
  });
}
