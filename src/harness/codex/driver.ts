import type { OpenDriver, Reading } from "../../core/harness.ts";
import type { Screen } from "../../core/terminal.ts";
import { sendMessage } from "../shared/composer.ts";
import { Rollouts, type RolloutsCursor } from "./log/rollouts.ts";
import { newThread } from "./log/thread.ts";
import { accessFor } from "./modes.ts";
import type { Approval } from "./screen/approval.ts";
import { readScreen } from "./screen/reading.ts";
import { readTitle } from "./screen/title.ts";
import { answer } from "./typing/answer.ts";
import { composer } from "./typing/composer.ts";
import { compact, exit, interrupt, review } from "./typing/controls.ts";
import { rewind } from "./typing/rewind.ts";
import { setPlanMode } from "./typing/settings.ts";

/** Codex looks idle between a turn's end and the dialog about its plan. The watcher looks again after this long. */
const PLAN_DIALOG_MS = 1900;

const openDriver: OpenDriver = (worker, cursor) => {
  const rollouts = new Rollouts(worker, cursor as RolloutsCursor | null);
  let seenPlan: string | undefined;
  let approval: Approval | undefined;

  function look(screen: Screen): Reading {
    const title = readTitle(screen.title);
    if (title && rollouts.show(title.threadId))
      return { state: "unknown", evidence: ["The pane shows another thread."] };
    const { form, asides, plan, endedAt } = rollouts.shown?.thread ?? newThread("");
    const reading = readScreen(screen, {
      form,
      asides,
      plan,
      approval,
      actions: rollouts.threads.flatMap((thread) => thread.actions),
      helpersAtWork: rollouts.helpersAtWork,
      planExpected: plan !== null && plan.id !== seenPlan && Date.now() < endedAt + PLAN_DIALOG_MS,
    });
    if (reading.state === "waiting" && reading.prompt.kind === "plan") seenPlan = plan?.id;
    if (reading.state !== "unknown") approval = reading.approval;
    return reading;
  }

  return {
    watchedPaths: () => rollouts.watchedPaths(),
    read: () => rollouts.read(),
    cursor: () => rollouts.cursor(),
    look,

    prepare: (typist) => setPlanMode(typist, worker.permissionMode === "plan"),

    async send(typist, text) {
      if (rollouts.shown?.helper) return { status: "held", reason: "Someone is viewing a subagent in the pane." };
      return sendMessage(typist, composer, text);
    },

    async answer(typist, prompt, given) {
      const thread = rollouts.shown?.thread;
      await answer(typist, prompt, given, thread?.access ?? accessFor(worker.permissionMode));
      // The log tells of these answers only after the agent's next step, and of skipped questions never.
      if (thread && prompt.kind === "question") {
        thread.asides = thread.asides.filter(({ question }) => !prompt.questions.includes(question));
      }
    },

    interrupt,
    exit,
    compact,
    review,
    rewind: (typist, turns) => rewind(typist, turns, () => rollouts.shown?.tail.path),
  };
};

export default openDriver;
