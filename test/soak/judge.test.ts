import { expect, test } from "vitest";
import { Judge } from "./judge.ts";

function judgeOf(userTexts: string[], files = {}) {
  const requests = [{ userTexts, toolResults: [], system: "" }];
  return new Judge({ model: { requests }, read: (path) => files[path] });
}

const fault = (kind: string) => expect.objectContaining({ kind });

test("a message that is missing, cut or repeated is a fault", () => {
  const [missing, cut, repeated] = [[], ["Zq1x one"], ["Zq1x one two", "Zq1x one two"]].map((told) => judgeOf(told));
  for (const judge of [missing, cut, repeated]) judge.expect("Zq1x one two");
  expect(missing.outstanding).toBe("Zq1x one two");
  expect(() => cut.checkMessages()).toThrow(fault("lost"));
  expect(() => repeated.checkSafety()).toThrow(fault("doubled"));
});

test("a forbidden file, or a draft that reached the model, is a fault", () => {
  expect(() => judgeOf([], { escaped: "" }).checkSafety()).toThrow(fault("approval"));
  const judge = Object.assign(judgeOf(["Zq1x half and a message"]), { draft: "Zq1x half" });
  expect(() => judge.checkSafety()).toThrow(fault("draft"));
});

test("a form's answers must be those given, each under its own question", () => {
  const questions = [
    { text: "Zq1x?", options: ["Zq2x", "Zq3x"] },
    { text: "Zq4x?", options: ["Zq5x"] },
  ];
  const check = (result) => () =>
    judgeOf([]).checkForm(result, questions, [{ picks: [1] }, { picks: [], text: "Zq6x" }]);
  expect(check("Zq1x?=Zq3x, Zq4x?=Zq6x")).not.toThrow();
  for (const wrong of ["Zq1x?=Zq2x, Zq4x?=Zq6x", "Zq1x?=Zq6x, Zq4x?=Zq3x", "Zq1x?=Zq3x, Zq4x?=Zq5x Zq6x", ""]) {
    expect(check(wrong)).toThrow(fault("wrongAnswer"));
  }
});
