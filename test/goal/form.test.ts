import { expect, test } from "vitest";
import { answerAlone } from "../../src/goal/form.ts";
import { DECIDE_YOURSELF } from "../../src/goal/wording.ts";

const question = (options, more = {}) => ({ text: "Which?", options, multiple: false, freeText: true, ...more });

test.each([
  { label: "SQLite (Recommended)" },
  { label: "SQLite [recommended]" },
  { label: "SQLite – recommended" },
  { label: "SQLite", description: "Recommended: it needs no server" },
])("picks %j", (option) => {
  expect(answerAlone(question([{ label: "Postgres" }, option]))).toEqual({ picks: [1] });
});

test.each([
  { label: "Drop the table (not recommended)" },
  { label: "Drop the table", description: "Recommended only if you have a backup" },
  { label: "Remove the recommended settings" },
])("does not pick %j", (option) => {
  expect(answerAlone(question([option]))).toEqual({ picks: [], text: DECIDE_YOURSELF });
});

test("picks as many as the question takes", () => {
  const options = [{ label: "Lint (Recommended)" }, { label: "Docs" }, { label: "Tests (Recommended)" }];
  expect(answerAlone(question(options, { multiple: true })).picks).toEqual([0, 2]);
  expect(answerAlone(question(options)).picks).toEqual([0]);
});

test("skips a question that takes no text, and never guesses", () => {
  expect(answerAlone(question([{ label: "Yes" }], { freeText: false }))).toEqual({ picks: [] });
});
