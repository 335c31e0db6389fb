import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { PanewardError } from "../../src/core/errors.ts";
import { isPlainlyFormAnswer, parseFormAnswer, typedPick } from "../../src/core/form-answer.ts";

const question = (labels: string[], more = {}) => ({
  text: "Which?",
  options: labels.map((label) => ({ label })),
  multiple: false,
  freeText: true,
  ...more,
});
const database = question(["SQLite (Recommended)", "Postgres", "Yes, both"]);
const extras = question(["Auth", "Rate limits", "Logs"], { multiple: true });
const name = question(["api", "server"]);
const form = [database, extras, name];
const pick = (...picks: number[]) => ({ picks });
const words = (text: string) => ({ picks: [], text });
const seeded = { seed: 1, numRuns: 500 };

describe("a form of three questions", () => {
  test.each([
    '2, "1 3", "gate, way"',
    "2, “1 3”, “gate, way”",
    "2,1 3,'gate, way'",
    'POSTGRES, "auth, logs", "gate, way", submit',
    '2.\r\nLogs + Auth\r\n\r\n"gate, way"\r\n',
    '\ufeff２，1\u00a03，"gate, way",',
    `'2, "1 3", "gate, way"'`,
  ])("%j", (text) => {
    expect(parseFormAnswer(text, form)).toEqual([pick(1), pick(0, 2), words("gate, way")]);
  });

  test.each([
    ["sqlite, rate limits and logs, Skip", [pick(0), pick(1, 2), pick()]],
    ["Yes, both, skip, server", [pick(2), pick(), pick(1)]],
    ["1, submit", [pick(0), pick(), pick()]],
    ['1, 1 2 "and metrics", "8080"', [pick(0), { picks: [0, 1], text: "and metrics" }, words("8080")]],
    ['"skip", 1, "it’s “the” one"', [words("skip"), pick(0), words("it’s “the” one")]],
    ["Bob's choice, 1, Ann's", [words("Bob's choice"), pick(0), words("Ann's")]],
  ])("%j", (text, answers) => {
    expect(parseFormAnswer(text, form)).toEqual(answers);
  });

  test.each([
    ["", "The answer is empty"],
    ["4, 1, 1", "Answer 1 names option 4, but the options run from 1 to 3.\nWhich?\n  1. SQLite"],
    ["0, 1, 1", "Answer 1 names option 0"],
    ['1, "1 9", 1', "Answer 2 names option 9"],
    ['"1 2", 1, 1', "Answer 1 picks 2 options"],
    ["1, , 1", "Answer 2 is empty"],
    ["1, 2", "Answer 3 is missing"],
    ["1, 1, 1, 1", "Answer 4 is one too many"],
    ["1, submit, 1", "one too many"],
    ['1, 1, "gate', "Answer 3 opens a quote"],
    ['1 "and more", 1, 1', "Answer 1 has both an option and text"],
  ])("refuses %j", (text, message) => {
    expect(() => parseFormAnswer(text, form)).toThrow(
      expect.objectContaining({ code: "usage", message: expect.stringContaining(message) }),
    );
  });
});

test("only one pair of a shell's quotes is taken off", () => {
  expect(() => parseFormAnswer("'".repeat(40_000), form)).toThrow("Answer 2 is missing");
});

describe("a single question", () => {
  test("takes commas in text, and between several picks", () => {
    expect(parseFormAnswer("MySQL, or failing that, files", [database])).toEqual([
      words("MySQL, or failing that, files"),
    ]);
    expect(parseFormAnswer("3, 1", [extras])).toEqual([pick(0, 2)]);
    expect(() => parseFormAnswer("1, 2", [database])).toThrow("Answer 2 is one too many");
  });

  test("takes no text where the form has no field for it", () => {
    expect(() => parseFormAnswer("MySQL", [{ ...database, freeText: false }])).toThrow(
      "Answer 1 is none of the options",
    );
  });

  test("does not guess between a number and a label that is a number", () => {
    const workers = question(["2", "4", "8"]);
    expect(() => parseFormAnswer("2", [workers])).toThrow("could be option 2");
    expect(["#2", '"2"', "8"].map((text) => parseFormAnswer(text, [workers]))).toEqual([
      [pick(1)],
      [pick(0)],
      [pick(2)],
    ]);
    expect(() => parseFormAnswer("2 8", [{ ...workers, multiple: true }])).toThrow("could be option 2");
  });

  test("an option called Skip is an option", () => {
    expect(parseFormAnswer("skip", [question(["Run", "Skip"])])).toEqual([pick(1)]);
  });
});

test("only options, skip and quoted text are plainly an answer", () => {
  const plain = (text: string) => isPlainlyFormAnswer(text, [database]);
  expect(["2", "Postgres.", "skip", '"MySQL"'].filter(plain)).toHaveLength(4);
  expect(["what do you think?", "9", "2 is risky, why?", ""].filter(plain)).toEqual([]);
});

test("typedPick picks its option, whatever the labels are", async () => {
  const labels = fc.array(fc.oneof(fc.string(), fc.constantFrom("1", "2", "3", "#1", "#2", "skip")), {
    minLength: 1,
    maxLength: 4,
  });
  await fc.assert(
    fc.property(labels, fc.boolean(), (all, multiple) => {
      const asked = question(all, { multiple });
      for (const index of all.keys()) expect(parseFormAnswer(typedPick(asked, index), [asked])).toEqual([pick(index)]);
    }),
    seeded,
  );
});

test("any text gives one valid answer a question, or a usage error", async () => {
  const piece = fc.constantFrom("1", "2", "9", ",", ", ", " ", '"', "'", "“", "\n", "skip", "submit", "logs", "#", "x");
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 14 }), fc.subarray(form, { minLength: 1 }), (pieces, questions) => {
      let answers: ReturnType<typeof parseFormAnswer>;
      try {
        answers = parseFormAnswer(pieces.join(""), questions);
      } catch (error) {
        expect(error).toBeInstanceOf(PanewardError);
        return;
      }
      expect(answers).toHaveLength(questions.length);
      for (const [index, { picks }] of answers.entries()) {
        expect(picks.every((at) => questions[index].options[at])).toBe(true);
        expect(picks.length <= 1 || questions[index].multiple).toBe(true);
      }
    }),
    { ...seeded, numRuns: 3000 },
  );
});
