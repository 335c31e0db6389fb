import type { Question, QuestionAnswer } from "../../core/prompt.ts";
import type { Screen } from "../../core/terminal.ts";
import { styledRows } from "../shared/styled.ts";
import type { Dialog, Row } from "./dialog.ts";
import { type DialogHand, REDRAW_MS } from "./dialog-hand.ts";
import { refusal } from "./keys.ts";

const PLACEHOLDER = /^(\[.\] )?Type something( else|\.)?$/;
const CHECKED = /^\[[^ ]\]/;
const SUBMIT = "Submit answers";

/**
 * Brings a form to the given answers from whatever state it is in, and submits it. It keeps no notes, so it
 * can take over from a person or a killed watcher.
 */
export async function fillForm(hand: DialogHand, questions: Question[], answers: QuestionAnswer[]): Promise<void> {
  const tabOf = (dialog: Dialog) => currentTab(hand.typist.screen, dialog, questions);
  const reach = async (tab: number): Promise<void> => {
    await hand.until("the form's next step", (dialog) => tabOf(dialog) === tab);
    // A large frame arrives in pieces, so the rows may still be the last tab's. A fresh tab opens on its first row.
    await hand.typist.within(REDRAW_MS, () => rowOf(hand.dialog?.rows ?? [], 1)?.focused);
  };

  await leaveTextField(hand);
  for (let { tab } = await hand.until("the form", (dialog) => found(tabOf(dialog))); tab > 0; tab--) {
    await hand.press("Left");
    await reach(tab - 1);
  }

  for (const [tab, question] of questions.entries()) {
    const answer = answers[tab] ?? { picks: [] };
    const skipped = answer.picks.length === 0 && !answer.text;
    const field = question.options.length + 1;
    const focus = (number: number) => hand.focus(number, (dialog) => formFocus(dialog, field));
    const isEmpty = ({ rows }: Dialog) => PLACEHOLDER.test(rowOf(rows, field)?.label ?? "");

    if (question.multiple) {
      for (let number = 1; number < field; number++) await tick(hand, focus, number, answer.picks.includes(number - 1));
      if (answer.text || !(hand.dialog && isEmpty(hand.dialog))) {
        await focus(field);
        await hand.fill(answer.text ?? "", isEmpty);
      }
      await focus(skipped ? 1 : field + 1);
    } else if (!skipped) {
      await focus(answer.picks[0] === undefined ? field : answer.picks[0] + 1);
      if (answer.picks[0] === undefined) await hand.fill(answer.text ?? "", isEmpty);
    } else if (hand.dialog?.rows.some(({ line }) => line.endsWith(" ✔"))) {
      throw refusal(`Question ${tab + 1} was already answered in the pane, and Claude Code cannot take that back.`);
    }

    // A lone question has no review, so there is nothing to skip to.
    if (questions.length === 1) return hand.press(skipped ? "Escape" : "Enter");
    await hand.press(skipped ? "Right" : "Enter");
    await reach(tab + 1);
  }
  await hand.choose(await hand.until("the review", ({ rows }) => rows.find(({ label }) => label === SUBMIT)));
}

async function tick(
  hand: DialogHand,
  focus: (number: number) => Promise<void>,
  number: number,
  wanted: boolean,
): Promise<void> {
  const isRight = ({ rows }: Dialog) => {
    const row = rowOf(rows, number);
    return row && CHECKED.test(row.label) === wanted;
  };
  if (hand.dialog && isRight(hand.dialog)) return;
  await focus(number);
  if (hand.dialog && isRight(hand.dialog)) return;
  await hand.press("Space");
  await hand.until("the option to be ticked", isRight);
}

/** Left and Right switch tabs only from an option. */
async function leaveTextField(hand: DialogHand): Promise<void> {
  const state = ({ hint, focusLine }: Dialog) => `${hint}${focusLine}`;
  for (;;) {
    const dialog = await hand.until("the form", (shown) => shown);
    if (!/enter to (submit|confirm)/.test(dialog.hint) || /space to toggle/.test(dialog.hint)) return;
    await hand.press("Up");
    await hand.until("the focus to move", (shown) => state(shown) !== state(dialog));
  }
}

/** After the options come the text field and, in a multi-select, a row without a number. */
function formFocus({ rows, focusLine = "" }: Dialog, field: number): number {
  return rows.find(({ focused }) => focused)?.number ?? (/❯ +(Next|Submit)$/.test(focusLine) ? field + 1 : field);
}

/** The question in sight, counted from 0; the review comes after the last. */
export function currentTab(screen: Screen, dialog: Dialog, questions: Question[]): number | undefined {
  if (dialog.rows.map(({ label }) => label).join() === `${SUBMIT},Cancel`) return questions.length;
  if (questions.length === 1) return 0;
  const marked = styledRows(screen.styled)
    .flat()
    .findLast(({ reverse, bold }) => reverse && bold)
    ?.text.replace("✔", "");
  const named = questions.flatMap(({ header }, tab) => (marked && header?.trim() === marked.trim() ? tab : []));
  if (named.length === 1) return named[0];

  // In a small window the tabs are out of sight, and so may be the start of the question.
  const above = letters(dialog.body.join(""));
  const fits = questions
    .map(({ text }, tab) => ({ tab, text: letters(text) }))
    .filter(({ text }) => above.endsWith(text) || (above && dialog.clipped && text.endsWith(above)));
  return fits.sort((a, b) => b.text.length - a.text.length)[0]?.tab;
}

function found(tab: number | undefined): { tab: number } | undefined {
  return tab === undefined ? undefined : { tab };
}

function rowOf(rows: Row[], number: number): Row | undefined {
  return rows.find((row) => row.number === number);
}

function letters(text: string): string {
  return text.normalize().replace(/[^\p{L}\p{N}]+/gu, "");
}
