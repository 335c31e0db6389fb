import type { Answer, PromptContent } from "../../core/prompt.ts";
import { squash } from "../../core/typed-text.ts";
import { type Dialog, hintedKeys, type Row } from "./dialog.ts";
import { type DialogHand, KeyLost } from "./dialog-hand.ts";
import { fillForm } from "./form.ts";
import { refusal } from "./keys.ts";
import { choiceOf } from "./permission.ts";

type Approval = Extract<Answer, { kind: "approve" }>["mode"];

/** From the widest to the narrowest. Where a mode is not on offer, the next one down is taken. */
const APPROVALS: [mode: Approval | "acceptEdits", label: RegExp][] = [
  ["bypassPermissions", /^Yes, and bypass permissions/],
  ["auto", /^Yes, and use auto mode/],
  ["acceptEdits", /^Yes, (and )?auto-accept edits/],
  ["default", /^Yes(, manually approve edits|, and switch to default|$)/],
];
const PLAN_FIELD = /^(No, keep planning|Tell Claude what to change)/;
const PERMISSION_FIELD = "No, and tell Claude what to do differently";

/** What is still to do once the dialog has closed. */
export interface Sequel {
  mode?: (typeof APPROVALS)[number][0];
}

/** Gives an answer, and sees the dialog close. */
export async function giveAnswer(hand: DialogHand, prompt: PromptContent, answer: Answer): Promise<Sequel> {
  for (;;) {
    try {
      const sequel = await pressKeys(hand, prompt, answer);
      await hand.closing();
      return sequel;
    } catch (error) {
      // If the key was only late, a second one could grant the permission that comes next.
      if (!(error instanceof KeyLost) || prompt.kind === "permission") throw error;
    }
  }
}

async function pressKeys(hand: DialogHand, prompt: PromptContent, answer: Answer): Promise<Sequel> {
  const dialog = await hand.until("the dialog", (shown) => shown);
  if (answer.kind === "reject") await hand.press("Escape");
  else if (answer.kind === "form" && prompt.kind === "question") await fillForm(hand, prompt.questions, answer.answers);
  else if (answer.kind === "approve" && prompt.kind === "plan") return approvePlan(hand, answer.mode);
  else if (answer.kind === "revise" && prompt.kind === "plan") return revisePlan(hand, answer.text);
  else if (answer.kind === "revise" && prompt.kind === "permission") return denyWithText(hand, answer.text);
  else if (answer.kind === "choose" && prompt.kind === "permission") {
    const choice = prompt.choices[answer.index];
    if (choice?.effect === "deny") await hand.press("Escape");
    else await hand.choose(labelled(await allRows(hand), choice?.label, (label) => choiceOf(label).label));
  } else if (answer.kind === "choose" && prompt.kind === "dialog")
    await pick(hand, dialog, prompt.options[answer.index]);
  else throw refusal(`A ${prompt.kind} cannot be answered with "${answer.kind}".`);
  return {};
}

async function approvePlan(hand: DialogHand, wanted: Approval): Promise<Sequel> {
  const rows = await allRows(hand);
  for (const [mode, label] of APPROVALS.slice(APPROVALS.findIndex(([mode]) => mode === wanted))) {
    // The last row holds feedback, which may begin with anything.
    const row = rows.slice(0, -1).find((row) => label.test(row.label));
    if (!row) continue;
    await hand.choose(row);
    return { mode };
  }
  throw refusal("The plan's dialog offers no way to approve it that paneward knows.");
}

async function revisePlan(hand: DialogHand, text: string): Promise<Sequel> {
  const last = (await allRows(hand)).at(-1);
  if (!last || last.label === "No") return rejectThenSay(hand, text);
  await focusField(hand, last);
  await hand.fill(text, ({ rows }) => PLAN_FIELD.test(rows.at(-1)?.label ?? ""));
  await hand.press("Enter");
  return {};
}

async function denyWithText(hand: DialogHand, text: string): Promise<Sequel> {
  const last = (await allRows(hand)).at(-1);
  if (!last || choiceOf(last.label).effect !== "deny") return rejectThenSay(hand, text);
  await focusField(hand, last);
  const { hint } = await hand.until("the dialog", (shown) => shown);
  const isEmpty = ({ rows }: Dialog) => rows.at(-1)?.label === PERMISSION_FIELD;
  if (hint.includes("tab to amend")) {
    await hand.press("Tab");
    await hand.until("the field for feedback", isEmpty);
  } else if (hint.includes("enter to confirm")) return rejectThenSay(hand, text);
  await hand.fill(text, isEmpty);
  await hand.press("Enter");
  return {};
}

async function rejectThenSay(hand: DialogHand, message: string): Promise<Sequel> {
  hand.typist.thenSend(message);
  await hand.press("Escape");
  return {};
}

async function pick(hand: DialogHand, dialog: Dialog, label: string | undefined): Promise<void> {
  if (!dialog.rows.some(({ focused }) => focused)) return hand.press(labelled(hintedKeys(dialog.hint), label).key);
  const row = labelled(dialog.rows, label);
  const movedBack = () => hand.dialog?.rows.some(({ focused, number }) => focused && number !== row.number);
  // A start-up dialog undoes the keys of its first moment, and shows it by putting the focus back.
  do {
    await hand.choose(row);
    await hand.closing(movedBack);
  } while (!hand.closed);
}

/** A long text in the last row pushes the others out of sight while it has the focus. */
async function allRows(hand: DialogHand): Promise<Row[]> {
  const { rows } = await hand.until("the dialog", (shown) => shown);
  if (rows[0]?.number !== 1) await hand.focus(1);
  return hand.until("the dialog's choices", (shown) => shown.rows[0]?.number === 1 && shown.rows);
}

function focusField(hand: DialogHand, field: Row): Promise<void> {
  return hand.focus(field.number, ({ rows }) => rows.find(({ focused }) => focused)?.number ?? field.number);
}

function labelled<Item extends { label: string }>(
  items: Item[],
  wanted: string | undefined,
  plain = (label: string) => label,
): Item {
  const item = items.find(({ label }) => wanted !== undefined && squash(plain(label)) === squash(wanted));
  if (!item) throw refusal(`The dialog does not offer "${wanted}" any more.`);
  return item;
}
