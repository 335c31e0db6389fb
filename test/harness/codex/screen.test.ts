import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readBox } from "../../../src/harness/codex/screen/box.ts";
import { Lookout } from "../../../src/harness/codex/screen/lookout.ts";
import { readScreen } from "../../../src/harness/codex/screen/reading.ts";
import { recorded, recordedNames } from "./recorded.ts";

const read = (name: string, change = {}) => {
  const { screen, known } = recorded(name);
  return readScreen(screen, { ...known, ...change });
};
const waiting = (prompt: object) => ({ state: "waiting", prompt });
const effects = (...names: string[]) => names.map((effect) => ({ effect }));

function replaced(screen, from: string, to: string) {
  const replace = (rows: string[]) => rows.map((row) => row.replaceAll(from, to));
  expect(screen.lines.join()).toContain(from);
  return { ...screen, lines: replace(screen.lines), styled: replace(screen.styled) };
}

test.for([
  ["idle", { state: "idle", background: undefined }],
  ["idle-shaded", { state: "idle" }],
  ["draft", { state: "idle" }],
  ["working-small", { state: "working" }],
  ["form", waiting({ kind: "question", questions: [{ text: "Which store?" }, { text: "Which name?" }] })],
  ["asides-small", waiting({ kind: "question", questions: { length: 4 } })],
  ["plan", waiting({ kind: "plan", plan: "# The plan\n\n1. Do it.\n" })],
  [
    "approve-command",
    waiting({ calls: [{ command: "touch granted.txt" }], choices: effects("once", "wider", "deny") }),
  ],
  [
    "approve-long-command-small",
    waiting({ calls: [{ command: expect.stringMatching(/hidden\.txt$/) }], choices: effects("once", "wider", "deny") }),
  ],
  ["approve-edit", waiting({ calls: [{ kind: "edit" }], choices: effects("once", "run", "deny") })],
  [
    "approve-tool",
    waiting({
      title: expect.stringContaining("MCP server"),
      text: "word: hello",
      choices: effects("once", "run", "wider", "deny"),
    }),
  ],
  ["trust", waiting({ kind: "dialog", options: ["Trust and continue", expect.any(String)] })],
  ["menu", waiting({ kind: "dialog", text: "Select a review preset" })],
] as const)("%s", ([name, expected]) => expect(read(name)).toMatchObject(expected));

test("a form keeps its key while it is being filled in", () => {
  expect(read("form-note").key).toBe(read("form").key);
});

test("a placeholder is no draft, and a dialog has no input box", () => {
  const drafts = Object.fromEntries(recordedNames().map((name) => [name, readBox(recorded(name).screen)?.draft]));
  expect(drafts).toMatchObject({
    idle: "",
    "idle-shaded": "",
    draft: "first line\nsecond line [Pasted Content 1999 chars]",
  });
  for (const name of ["form", "form-note", "plan", "approve-command", "trust", "menu"])
    expect(drafts[name]).toBeUndefined();
});

describe("what a permission shows", () => {
  test("is the dialog's own text when the log has another command", () => {
    const actions = [{ id: "a:0", kind: "command", command: "ls" }];
    expect(read("approve-command", { actions }).prompt).toMatchObject({
      calls: [],
      text: expect.stringContaining("$ touch granted.txt"),
    });
  });

  test("is the dialog's own text when the log's command differs only in what a shell obeys", () => {
    const { screen, known } = recorded("approve-command");
    const lookout = new Lookout();
    const first = lookout.look(screen, known, 10_000);
    const second = lookout.look(replaced(screen, "granted.txt", "> granted.txt"), known, 10_001);
    expect(second.prompt).toMatchObject({ calls: [], text: expect.stringContaining("$ touch > granted.txt") });
    expect(second.key).not.toBe(first.key);
  });

  test("is never a literal that a script may not run", () => {
    const { actions } = recorded("approve-long-command-small").known;
    const { prompt } = read("approve-long-command-small", {
      actions: [...actions, { id: "a:1", kind: "computed", script: "the script" }],
    });
    expect(prompt).toMatchObject({ calls: [], text: expect.stringMatching(/lines\][\s\S]*the script$/) });
  });

  test.for([
    ["approve-edit", true, 1],
    ["approve-edit", false, 0],
    ["approve-command", true, 1],
    ["approve-long-command-small", true, 0],
  ])("%s, from a script that does more and spells its calls out (%s), is %i of them", ([name, spelledOut, count]) => {
    const actions = [...recorded(name).known.actions, { id: "a:1", kind: "computed", script: "more", spelledOut }];
    expect(read(name, { actions }).prompt.calls).toHaveLength(count);
  });

  test("offers an unknown choice only by its number", () => {
    const { screen, known } = recorded("approve-command");
    expect(readScreen(replaced(screen, "Yes, proceed", "Yes, for good"), known).prompt.choices[0].effect).toBe("wider");
  });
});

describe("a screen in passing", () => {
  test("an approval that the log has left behind is still the same one", () => {
    const { screen, known } = recorded("approve-command");
    const lookout = new Lookout();
    const { key } = lookout.look(screen, known, 10_000);
    expect(lookout.look(screen, { ...known, actions: [] }, 10_001).key).toBe(key);
    expect(lookout.look({ ...screen, title: recorded("idle").screen.title }, known, 10_002).state).toBe("unknown");
  });

  test("an approval that was ahead of the log is still the same one", () => {
    const { screen, known } = recorded("approve-command");
    const lookout = new Lookout();
    const { key, prompt } = lookout.look(screen, { ...known, actions: [] }, 10_000);
    expect(prompt.text).toContain("granted.txt");
    expect(lookout.look(screen, known, 10_001)).toMatchObject({ key, prompt });
  });

  test("a dialog that a resize has cropped is not a new one, unless it stays", () => {
    const { screen, known } = recorded("approve-command");
    const cropped = { ...screen, width: 44, lines: screen.lines.map((line) => line.replace("granted.txt", "gra")) };
    const lookout = new Lookout();
    lookout.look(screen, known, 10_000);
    expect(lookout.look(cropped, known, 10_001).state).toBe("unknown");
    expect(lookout.look(cropped, known, 12_001).state).toBe("waiting");
  });

  test("an approval that has lost its question is no other dialog, unless it stays so", () => {
    const { screen, known } = recorded("approve-command");
    const closing = replaced(screen, "Would you like to run the following command?", "");
    const lookout = new Lookout();
    lookout.look(screen, known, 10_000);
    expect(lookout.look(closing, known, 60_000).state).toBe("unknown");
    expect(lookout.look(closing, known, 62_000)).toMatchObject(waiting({ kind: "dialog" }));
  });

  test("a turn that ends with a plan is not idle until its dialog has come and gone", () => {
    const [{ screen: dialog, known }, { screen: idle }] = [recorded("plan"), recorded("idle")];
    const lookout = new Lookout();
    const states = [idle, dialog, idle].map((screen) => lookout.look(screen, known, known.endedAt + 5).state);
    expect(states).toEqual(["unknown", "waiting", "idle"]);
  });
});

test("whatever the transcript shows, even rows of real dialogs, the verdict is the same", () => {
  const rows = recordedNames().flatMap((name) => recorded(name).screen.lines.filter(Boolean));
  const scenes = Object.entries({
    idle: /^─/,
    "approve-command": /Would you like/,
    "approve-edit": /Would you like/,
    plan: /Implement this/,
    form: /Question 1/,
  }).map(([name, firstOwnRow]) => ({ ...recorded(name), firstOwnRow }));
  const reply = fc.array(fc.oneof(fc.constantFrom(...rows), fc.string()), { minLength: 1, maxLength: 30 });
  const property = fc.property(fc.constantFrom(...scenes), reply, ({ screen, known, firstOwnRow }, said) => {
    const end = screen.lines.findIndex((line) => firstOwnRow.test(line)) - 1;
    const transcript = Array.from({ length: end }, (_, row) => `  ${said[row % said.length].trimStart()}`.trimEnd());
    const over = (original: string[], style: string) => [
      ...transcript.map((row) => style + row + (style && "\x1b[0m")),
      ...original.slice(end),
    ];
    const forged = readScreen(
      { ...screen, lines: over(screen.lines, ""), styled: over(screen.styled, "\x1b[1m") },
      known,
    );
    const { state, key, prompt } = readScreen(screen, known);
    expect([forged.state, forged.key, forged.prompt]).toEqual([state, key, prompt]);
  });
  return fc.assert(property, { seed: 7, numRuns: 300 });
});
