import type { Typist } from "../../../core/harness.ts";
import type { Question, QuestionAnswer } from "../../../core/prompt.ts";
import { gist, inert } from "../../../core/typed-text.ts";
import { SUBMIT } from "../keys.ts";
import { readBox } from "../screen/box.ts";
import {
  ASIDE_FOOTER,
  CONFIRM_GAPS,
  confirmsGaps,
  type FormPage,
  NOTE_HINT,
  readAside,
  readFormPage,
} from "../screen/form.ts";
import { closing, moveFocus, pressAt, ScreenChanged } from "./press.ts";

const SKIP: QuestionAnswer = { picks: [] };
/** Enough of a question to tell it from the others, and little enough to be in view. */
const RECOGNISABLE = 60;

/** Every question is cleared and answered afresh, so it does not matter what a person or a killed watcher left. */
export async function fillForm(typist: Typist, questions: Question[], answers: QuestionAnswer[]): Promise<void> {
  const closed = closing(typist);
  const page = (): FormPage | null => readFormPage(typist.screen);
  const focus = (): number | undefined => page()?.focus;
  if (confirmsGaps(typist.screen)) await pressAt(typist, CONFIRM_GAPS, "Escape");

  for (const [position, question] of questions.entries()) {
    const { marker, noteOpen } = await turnTo(typist, position);
    const { picks, text } = answers[position] ?? SKIP;
    if (noteOpen) {
      await pressAt(typist, NOTE_HINT, "Escape");
      await typist.until("the note to close", () => page()?.noteOpen === false);
    }
    await pressAt(typist, marker, "BSpace");
    await typist.until("the question to be cleared", () => page() && focus() === undefined);

    // Codex adds a last option, "None of the above", for an answer in one's own words.
    const number = (picks[0] ?? question.options.length) + 1;
    if (picks.length > 0 || text) await moveFocus(typist, () => marker, focus, number);
    if (text) {
      if (!(await typist.pasteIfShown(marker, ` ${inert(text)} `))) throw new ScreenChanged();
      await typist.until("the note to open", () => page()?.noteOpen);
    }
    await pressAt(typist, marker, text ? SUBMIT.tmux : "Enter");
    await typist.until(
      "the form to go on",
      () => closed() || confirmsGaps(typist.screen) || (page()?.position ?? position) !== position,
    );
  }
  if (!closed()) await pressAt(typist, CONFIRM_GAPS, "Enter");
  await typist.until("the form to close", closed);
}

async function turnTo(typist: Typist, position: number): Promise<FormPage> {
  let page = await typist.until("the form", () => readFormPage(typist.screen));
  while (page.position !== position) {
    const from = page.position;
    await pressAt(typist, page.marker, from < position ? "PageDown" : "PageUp");
    page = await typist.until("the next question", () => {
      const next = readFormPage(typist.screen);
      return next?.position !== from && next;
    });
  }
  return page;
}

/** Answers questions that the agent did not stop for. Each is sent by itself, and then leaves the list. */
export async function answerAsides(typist: Typist, questions: Question[], answers: QuestionAnswer[]): Promise<void> {
  const closed = closing(typist);
  const shown = (): string | undefined => readAside(typist.screen)?.join("\n");
  const left = questions.map((question, position) => ({ question, ...(answers[position] ?? SKIP) }));
  const box = readBox(typist.screen);
  if (box) await pressAt(typist, box.marker, "S-Left");
  await typist.until("the question to open", () => shown() || closed());

  for (let panel = shown(); panel && !closed(); panel = shown()) {
    const words = gist(panel);
    const index = left.findIndex(({ question }) => words.includes(gist(question.text).slice(0, RECOGNISABLE)));
    const [answer] = index === -1 ? [] : left.splice(index, 1);
    if (!answer) break;
    const [pick] = answer.picks;
    if (answer.text) {
      const label = pick === undefined ? "" : `${answer.question.options[pick]?.label}: `;
      const text = inert(label + answer.text);
      const wasPasted = typist.checkpoint === answer.question.text && words.includes(gist(text).slice(-RECOGNISABLE));
      typist.save(answer.question.text);
      if (!wasPasted) await typist.pasteIfShown(ASIDE_FOOTER, text);
      await pressAt(typist, ASIDE_FOOTER, SUBMIT.tmux);
    } else {
      await pressAt(typist, ASIDE_FOOTER, pick === undefined ? "C-]" : String(pick + 1));
    }
    const count = (text: string): string => /^ {2}\d+ of (\d+)/m.exec(text)?.[1] ?? "1";
    await typist.until("the question to close", () => closed() || count(shown() ?? panel) !== count(panel));
  }
}
