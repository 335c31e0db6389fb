import { expect, test } from "vitest";
import { describeAnswer, isRejection, REJECTED } from "../../src/core/prompt.ts";

const permission = {
  kind: "permission",
  choices: [
    { label: REJECTED, effect: "once" },
    { label: "Not now", effect: "deny" },
  ],
};
const form = { kind: "question", questions: [{ text: "", options: [] }] };

test.each([
  ["a rejection", permission, { kind: "reject" }, true],
  ["a choice that denies", permission, { kind: "choose", index: 1 }, true],
  ["a choice that grants", permission, { kind: "choose", index: 0 }, false],
  ["a dialog's option", { kind: "dialog", options: [REJECTED] }, { kind: "choose", index: 0 }, false],
  ["feedback", permission, { kind: "revise", text: REJECTED }, false],
  ["a form's own text", form, { kind: "form", answers: [{ picks: [], text: REJECTED }] }, false],
])("%s is told by its effect, whatever its words", (_, prompt, answer, rejects) => {
  expect([isRejection(prompt, answer), describeAnswer(prompt, answer) === REJECTED]).toEqual([rejects, rejects]);
});
