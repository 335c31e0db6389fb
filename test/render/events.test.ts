import { expect, test } from "vitest";
import { eventBlocks } from "../../src/render/events.ts";
import { promptBlocks } from "../../src/render/prompt.ts";
import { toTerminal } from "../../src/render/terminal.ts";

const shown = (blocks) => toTerminal(blocks, { color: false });
const tool = (call) => shown(eventBlocks({ type: "tool", callId: "1", call }, "job"));
const prompt = (content) => promptBlocks({ id: "p1", audience: "person", ...content }, "job");
const numbered = (count: number) => Array.from({ length: count }, (_, index) => `row ${index + 1}`).join("\n");

test("an edit is a unified diff", () => {
  expect(tool({ kind: "edit", path: "a.ts", changes: [{ before: "one\ntwo", after: "one\n2" }] })).toBe(
    "Edit a.ts\n│ @@\n│  one\n│ -two\n│ +2",
  );
});

test("an edit that rewrites thousands of lines is still shown", () => {
  const changes = [{ before: numbered(5000), after: numbered(5000).toUpperCase() }];
  expect(tool({ kind: "edit", path: "a.ts", changes })).toMatch(/-row 39\n… 9961 more lines$/);
});

test("reads and searches take one line", () => {
  expect(tool({ kind: "read", path: "a.ts" })).toBe("Read a.ts");
  expect(tool({ kind: "search", query: "a\nb", path: "src" })).toBe("Search for a b in src");
});

test("content is clipped at 40 lines or 1,500 characters, with a count of the rest", () => {
  expect(tool({ kind: "write", path: "a", content: `${numbered(40)}\n` })).toMatch(/row 40$/);
  expect(tool({ kind: "write", path: "a", content: numbered(41) })).toMatch(/row 40\n… 1 more line$/);
  expect(tool({ kind: "command", command: "x".repeat(1600) })).toMatch(/│ x{1500}\n… 100 more characters$/);
});

test.for([
  [{ by: "paneward", answer: "approved" }, "Answered by paneward: approved"],
  [{ by: "pane", answer: "answered in the pane" }, "Answered in the pane"],
  [{ by: "paneward", answer: "closed with its pane", dropped: true }, "No longer waiting: closed with its pane"],
])("%o closes a prompt with: %s", ([how, words]) => {
  expect(shown(eventBlocks({ type: "settled", promptId: "p1", ...how }, "job"))).toBe(words);
});

test("a task list shows each status", () => {
  const tasks = ["completed", "in_progress", "pending"].map((status) => ({ title: status, status }));
  expect(shown(eventBlocks({ type: "tasks", tasks }, "job"))).toBe("✓ completed\n▸ in_progress\n○ pending");
});

test("a plan, and a command that waits for approval, are never clipped", () => {
  expect(shown(prompt({ kind: "plan", plan: numbered(500) }))).toContain(numbered(500));
  const calls = [{ kind: "command", command: numbered(500) }];
  expect(shown(prompt({ kind: "permission", title: "Bash", calls, choices: [] }))).toContain("row 500");
});

test("a permission does not repeat the command above it, unless that was clipped", () => {
  const after = (command: string) => {
    const call = { kind: "command", command };
    const asked = { id: "p1", kind: "permission", title: "Bash", calls: [call], choices: [] };
    return shown(eventBlocks({ type: "prompt", prompt: asked }, "job", { type: "tool", callId: "1", call }));
  };
  expect(after("row 1")).not.toContain("row 1");
  expect(after(numbered(41))).toContain("row 41");
});

test("a permission offers the dialog's own choices, each pinned to the prompt", () => {
  const choices = ["once", "run", "wider", "deny"].map((effect) => ({ label: effect, effect }));
  const pinned = { session: "job", prompt: "p1" };
  expect(prompt({ kind: "permission", title: "Bash", calls: [], choices }).at(-1).actions).toEqual([
    { label: "once", operation: "approve", input: pinned, typed: "approve -s job" },
    { label: "run", operation: "approve", input: { ...pinned, choice: 2 }, typed: "approve -s job --choice 2" },
    { label: "wider", operation: "approve", input: { ...pinned, choice: 3 }, typed: "approve -s job --choice 3" },
    { label: "deny", operation: "reject", input: pinned, typed: "reject -s job" },
  ]);
});

test("a form is shown whole, with a sample answer", () => {
  const options = [{ label: "A", description: "First" }, { label: "B" }];
  const questions = [
    { header: "Scope", text: "Which?", options, multiple: false, freeText: true },
    { text: "And?", options, multiple: true, freeText: false },
  ];
  expect(shown(prompt({ kind: "question", questions })).split("\n")).toEqual([
    "job has 2 questions",
    "Q1. Scope: Which?",
    "  1. A — First",
    "  2. B",
    "  (or write your own)",
    "Q2. And?",
    "  1. A — First",
    "  2. B",
    "  (pick any number)",
    `Answer like this: acc form -s job '1, "1 2"'`,
    "  acc reject -s job  Decline",
  ]);
});
