import type { OpenDriver, Reading } from "../../core/harness.ts";
import type { Screen } from "../../core/terminal.ts";
import { holdsOnly, restoreDraft, sendMessage } from "../shared/composer.ts";
import { Rollouts, type RolloutsCursor } from "./log/rollouts.ts";
import { newThread } from "./log/thread.ts";
import { accessFor } from "./modes.ts";
import { Lookout } from "./screen/lookout.ts";
import { readTitle } from "./screen/title.ts";
import { answer } from "./typing/answer.ts";
import { composer, emptyBox } from "./typing/composer.ts";
import { compact, exit, interrupt, review } from "./typing/controls.ts";
import { throughRedraws } from "./typing/press.ts";
import { rewind } from "./typing/rewind.ts";
import { setFirstMode } from "./typing/settings.ts";

/** How far the screen may be behind the log. */
const TUI_LAG_MS = 3000;

const openDriver: OpenDriver = (worker, cursor) => {
  const rollouts = new Rollouts(worker, cursor as RolloutsCursor | null);
  const lookout = new Lookout();

  const running = (): boolean => rollouts.shown?.thread.running !== false;

  function look(screen: Screen): Reading {
    const title = readTitle(screen.title);
    if (title && rollouts.show(title.threadId))
      return { state: "unknown", evidence: ["The pane shows another thread."] };
    const actions = rollouts.threads.flatMap((thread) => thread.actions);
    const logged = { ...(rollouts.shown?.thread ?? newThread("")), actions, helpersAtWork: rollouts.helpersAtWork };
    return lookout.look(screen, logged, Date.now());
  }

  return {
    watchedPaths: () => rollouts.watchedPaths(),
    read: () => rollouts.read(),
    cursor: () => rollouts.cursor(),
    look,

    prepare: (typist) => setFirstMode(typist, worker.permissionMode === "plan"),

    async send(typist, text) {
      if (rollouts.shown?.helper) return { status: "held", reason: "Someone is viewing a subagent in the pane." };
      // Until the TUI has seen an interrupt, it would both send a message and put it back in the box.
      await typist.within(TUI_LAG_MS, () => running() || typist.reading.state !== "working");
      return sendMessage(typist, composer, text);
    },

    async answer(typist, prompt, given) {
      const thread = rollouts.shown?.thread;
      const access = thread?.access ?? accessFor(worker.permissionMode);
      await throughRedraws(typist, () => answer(typist, prompt, given, access));
      // The log tells of these answers only after the agent's next step, and of skipped questions never.
      if (thread && prompt.kind === "question") {
        thread.asides = thread.asides.filter(({ question }) => !prompt.questions.includes(question));
      }
    },

    /** A turn that is ended at a dialog leaves its queued messages in the box, unguarded. */
    async takeBack(typist, queued) {
      const returned = (): boolean => holdsOnly(typist, composer, queued);
      await typist.within(TUI_LAG_MS, () => running() || returned());
      if (running() || !returned()) return false;
      await emptyBox(typist);
      return true;
    },

    restoreDraft: (typist, draft) => restoreDraft(typist, composer, draft),
    interrupt,
    exit: (typist) => exit(typist, () => Boolean(rollouts.shown?.thread.actions.length)),
    compact,
    review,
    rewind: (typist, turns) => rewind(typist, turns, () => rollouts.shown?.tail.path),
  };
};

export default openDriver;
