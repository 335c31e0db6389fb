import { reportError } from "../../../core/errors.ts";
import type { Prompt } from "../../../core/prompt.ts";
import type { Session } from "../../../core/session.ts";
import { eventBlocks } from "../../../render/events.ts";
import { fenced } from "../../../render/fences.ts";
import { questionBlocks } from "../../../render/prompt.ts";
import type { Store } from "../../../store/store.ts";
import type { Plugin } from "../plugin.ts";
import { plainText, taskOf } from "./briefs.ts";

/** The watcher answers by itself 90 s after the question. */
const TIMEOUT_MS = 60_000;
const RECENT_EVENTS = 30;
const MAX_RECENT_CHARACTERS = 8000;

type Form = Prompt & { kind: "question" };

/** In force mode, answers a form through OpenClaw's model, or tells the watcher that it could not. */
export async function autoAnswer(plugin: Plugin, session: Session, form: Form, stopped: AbortSignal): Promise<void> {
  const { store, host } = plugin;
  try {
    const { text } = await host.runtime.llm.complete({
      messages: [{ role: "user", content: askFor(store, session, form) }],
      purpose: "paneward.form",
      signal: AbortSignal.any([stopped, AbortSignal.timeout(TIMEOUT_MS)]),
    });
    const answers = /^\W*ANSWER\W*?:[*\s]*(.+)$/im.exec(text)?.[1]?.replace(/^`+|`+$/g, "");
    if (!answers) throw new Error("The model gave no ANSWER line.");
    await plugin.run("form", { session: session.id, prompt: form.id, answers });
  } catch (error) {
    host.logger.warn(`The question of ${session.name} is left to its watcher: ${reportError(error).message}`);
    store.records("unanswered").set(form.id, true, session.id);
    store.ring(session.id);
  }
}

function askFor(store: Store, session: Session, { questions }: Form): string {
  const recent = store.journal
    .tail({ sessionId: session.id, types: ["user", "assistant", "tool", "settled"], limit: RECENT_EVENTS })
    .flatMap((event) => eventBlocks(event, session.name));
  return [
    "A coding agent works unattended and has asked its user a question. Answer for the user: choose what serves the task, and prefer what can be undone.",
    `The task:\n${fenced(taskOf(store, session))}`,
    `What happened last:\n${fenced(plainText(recent).slice(-MAX_RECENT_CHARACTERS))}`,
    `The form:\n${fenced(plainText(questions.flatMap((question, index) => questionBlocks(question, `Q${index + 1}. `))))}`,
    'Reply with one line that starts with ANSWER: and has one answer per question, with commas between: #2 for option 2, "1 3" for several, or "your own text" in quotes.',
  ].join("\n\n");
}
