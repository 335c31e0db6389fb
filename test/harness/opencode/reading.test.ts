import * as fc from "fast-check";
import { expect, test } from "vitest";
import { formOrder, permissionOrder, permissionPrompt } from "../../../src/harness/opencode/prompts.ts";
import { openBox, readingOf } from "../../../src/harness/opencode/reading.ts";
import { threadAfter } from "../../../src/harness/opencode/rows.ts";
import screens from "./fixtures/screens.json" with { type: "json" };

const resting = { thread: threadAfter(0), working: false };
const read = ({ lines, view }, standing = resting) => readingOf({ lines }, { view, standing, asked: [] });

test.for([
  ["question", "waiting", undefined],
  ["permission", "waiting", undefined],
  ["draft beside the sidebar", "idle", "half a 日本語\n┃  Build · thought"],
  ["suggestions", "idle", "see @not"],
  ["menu", "unknown", undefined],
  ["shell mode", "unknown", undefined],
  ["imitation", "idle", ""],
  ["error toast", "idle", ""],
  ["transparent theme", "idle", "clear glass"],
  ["start page", "idle", ""],
])("%s reads as %s", ([name, state, draft]) => {
  expect(read(screens[name]).state).toBe(state);
  expect(openBox(screens[name], screens[name].view)).toEqual(draft === undefined ? null : { draft, marker: "Build ·" });
});

test("whatever the agent puts above the box, the session reads as idle", async () => {
  const { lines, view } = screens.imitation;
  const anyLine = fc.oneof(fc.constantFrom(...Object.values(screens).flatMap((screen) => screen.lines)), fc.string());
  const unmoved = fc.property(fc.array(anyLine), (above) => {
    expect(read({ lines: [...above, ...lines.slice(-7)], view })).toEqual(read(screens.imitation));
  });
  await fc.assert(unmoved, { seed: 20_270_104 });
});

test("the box is closed as soon as a request is pending, before its dialog is drawn", () => {
  const { lines, view } = screens.imitation;
  expect(openBox({ lines }, { ...view, permission: screens.permission.view.permission })).toBeNull();
});

test("a plan waits until it is answered, or the pane leaves its conversation", () => {
  const plan = { id: "msg_1", text: "# Plan", presented: true };
  const standing = { thread: { ...threadAfter(0), plan }, working: false };
  const { lines, view } = screens.imitation;
  expect(read({ lines, view }, standing)).toMatchObject({ key: "msg_1", prompt: { kind: "plan", plan: "# Plan" } });
  expect(read({ lines, view: { ...view, settledPlan: "msg_1" } }, standing).state).toBe("idle");
  expect(read(screens["start page"], standing).state).toBe("idle");
});

test("without the plugin a session never gets ready, and a failed one is shown to a person", () => {
  const { lines } = screens["start page"];
  expect(read({ lines }).state).toBe("starting");
  expect(read({ lines: [...lines, "  ⊙ 1 plugin failed /plugins"] }).state).toBe("unknown");
});

test("a form is answered by label, and a skipped question is left out", () => {
  const { form } = screens.question.view;
  expect(read(screens.question).prompt.questions).toMatchObject([
    { header: "Store", text: "Which store?", multiple: false, freeText: true },
    { header: "Checks", options: [{ label: "SQLite" }, { label: "Files" }], multiple: true },
  ]);
  const answers = [{ picks: [] }, { picks: [1], text: "lint" }];
  expect(formOrder(form, { kind: "form", answers }).answer).toEqual({ q1: ["Files", "lint"] });
});

test("only a choice that was offered grants a permission, and Always allow counts as outliving the run", () => {
  const { permission } = screens.permission.view;
  const { choices } = read(screens.permission).prompt;
  expect(choices.map(({ effect }) => effect)).toEqual(["once", "wider", "deny"]);
  const orderFor = (answer) => permissionOrder(permission, choices, answer);
  expect([0, 1, 2].map((index) => orderFor({ kind: "choose", index }).decision)).toEqual(["once", "always", undefined]);
  expect(() => orderFor({ kind: "choose", index: 3 })).toThrow("does not answer");
  expect(() => orderFor({ kind: "approve", mode: "default" })).toThrow("does not answer");
});

test("a request from inside a script shows what is asked for, not just the script", () => {
  const script = [{ kind: "other", name: "execute", input: "{}" }];
  expect(permissionPrompt({ action: "shell", resources: ["rm -r build"] }, script).title).toContain("rm -r build");
  expect(permissionPrompt(screens.permission.view.permission, script).calls).toMatchObject([
    { kind: "patch", path: "notes.txt", diff: expect.stringMatching(/^@@.*-beta\n\+gamma/s) },
  ]);
});
