import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readDialog } from "../../../src/harness/claude-code/dialog.ts";
import { currentTab } from "../../../src/harness/claude-code/form.ts";
import { findInputBox } from "../../../src/harness/claude-code/input-box.ts";
import { choiceOf } from "../../../src/harness/claude-code/permission.ts";
import { readMoment } from "../../../src/harness/claude-code/reading.ts";
import { MOMENT_NAMES, moment, screenOf } from "./recording.ts";

const LATER = 60_000;

function read(name: string, change = {}) {
  const { screen, known } = moment(name);
  return readMoment(screen, { ...known, ...change });
}

const command = (text: string) => ({
  prompt: { kind: "permission", title: "Bash command", calls: [{ command: expect.stringMatching(text) }] },
});

const READINGS = {
  "start-up dialog": {
    prompt: {
      kind: "dialog",
      text: expect.stringMatching(/^New MCP/),
      options: ["Use this", "Use this and all", "Continue"].map((start) => expect.stringMatching(`^${start}`)),
    },
  },
  question: {
    prompt: {
      questions: [
        { header: "Store", multiple: false },
        { text: "Which checks?", multiple: true },
      ],
    },
  },
  plan: { prompt: { kind: "plan", plan: expect.stringMatching(/^# Plan.*30\. Yes$/s) } },
  "first command": command("^touch a$"),
  "second command": command("^rm -f b; touch a$"),
  "long command": command("^cat > c"),
  edit: { prompt: { title: "Edit file", choices: ["once", "wider", "deny"].map((effect) => ({ effect })) } },
  "behind a draft": command("^touch d$"),
  imitation: { state: "idle" },
  queued: { state: "working" },
  "usage limit": { state: "idle" },
};

test.for(Object.entries(READINGS))("%s reads the same at any size", ([name, expected]) => {
  const [large, small] = ["100x30", "60x20"].map((size) => read(`${name} ${size}`));
  for (const reading of [large, small]) expect(reading).toMatchObject(expected);
  expect(small.key).toBe(large.key);
});

describe.for(["100x30", "60x20"])("at %s", (size) => {
  test("a draft is told from a placeholder", () => {
    const drafts = ["queued", "draft"].map((name) => findInputBox(moment(`${name} ${size}`).screen)?.draft);
    expect(drafts).toEqual(["", "half a thought"]);
  });

  test("a half-answered form keeps its key, and its tab is known", () => {
    const [first, second] = ["question", "second question"].map((name) => {
      const { screen } = moment(`${name} ${size}`);
      const { key, prompt } = read(`${name} ${size}`);
      return { key, tab: currentTab(screen, readDialog(screen.lines), prompt.questions) };
    });
    expect([first.tab, second.tab, second.key]).toEqual([0, 1, first.key]);
  });

  test("a dialog that is ahead of the log is not taken for another call's", () => {
    const { pending, now } = moment(`first command ${size}`).known;
    const name = `second command ${size}`;
    expect(read(name, { pending: pending.slice(0, 1) }).state).toBe("unknown");
    // If the log never tells, the screen's own words are shown.
    expect(read(name, { pending: pending.slice(0, 1), now: now + LATER }).prompt).toMatchObject({
      calls: [],
      text: expect.stringContaining("rm -f b; touch a"),
    });
  });

  test("a plan that was answered is not announced for its successor", () => {
    const { key, prompt } = read(`plan ${size}`);
    expect(read(`plan ${size}`, { asked: { key, prompt, during: 1 } }).state).toBe("unknown");
  });
});

test("a job is not at rest before the log has caught up, or while a subagent runs", () => {
  const { live, now } = moment("imitation 100x30").known;
  const transcript = { turnOpen: false, backgroundAgents: 1 };
  expect(read("imitation 100x30", { transcript }).state).toBe("working");
  expect(read("imitation 100x30", { transcript, now: now + LATER }).state).toBe("idle");
  expect(read("imitation 100x30", { transcript, live: { ...live, status: "busy" } }).background).toBe("subagent");
});

test.for([
  ["Trust this folder?", "/code/my app", "Yes, I trust this folder", { kind: "choose", index: 1 }],
  ["Trust this folder?", "/code", "Yes, I trust this folder", undefined],
  [
    "Trust this repository and your home folder?",
    "/code/my app",
    "Yes, I trust this repository and my home folder",
    undefined,
  ],
])("%s for %s", ([title, folder, yes, automatic]) => {
  const lines = [
    "─".repeat(60),
    ` ${title}`,
    "",
    ` ${folder}`,
    "",
    " ❯ No, exit",
    `   ${yes}`,
    "",
    " enter to confirm",
  ];
  const reading = readMoment(screenOf(lines), { live: null, pending: [], launched: ["/code/my app"] });
  expect(reading).toMatchObject({ prompt: { options: ["No, exit", yes] }, automatic });
});

test.for([
  ["Yes", "once"],
  ["Yes, allow reading from /etc during this session", "run"],
  ["Yes, and switch to accept edits (auto-approve file edits) for this session (shift+tab)", "wider"],
  ["Yes, and don't ask again for example.com", "wider"],
  ["Yes, and something new", "wider"],
  ["No, and tell Claude what to do differently", "deny"],
])("%s counts as %s", ([label, effect]) => {
  expect(choiceOf(label).effect).toBe(effect);
});

test("no reply makes a prompt or a draft, whatever screens it copies", async () => {
  const rows = MOMENT_NAMES.flatMap((name) => moment(name).screen.lines);
  const { screen, known } = moment("imitation 100x30");
  const pending = ["question", "plan", "first command"].flatMap((name) => moment(`${name} 100x30`).known.pending);
  const copies = fc.array(fc.tuple(fc.nat(rows.length), fc.nat(20)), { maxLength: 4 });
  const property = fc.property(copies, fc.constantFrom("idle", "busy", "shell"), (ranges, status) => {
    const reply = ranges.flatMap(([from, count]) => rows.slice(from, from + count)).map((row) => `  ${row}`);
    const copied = screenOf([...reply, ...screen.styled.slice(-4)]);
    const { state } = readMoment(copied, { ...known, pending, live: { ...known.live, status } });
    expect([state, findInputBox(copied)?.draft]).toEqual([status === "busy" ? "working" : "idle", ""]);
  });
  await fc.assert(property, { seed: 11, numRuns: 500 });
});

test("a half-drawn dialog is never taken for another prompt", async () => {
  const dialogs = MOMENT_NAMES.filter((name) => moment(name).known.live?.status === "waiting").map(moment);
  const property = fc.property(fc.constantFrom(...dialogs), fc.nat(30), ({ screen, known }, drawn) => {
    const { key } = readMoment(screenOf(screen.styled.slice(0, drawn)), known);
    expect([undefined, readMoment(screen, known).key]).toContain(key);
  });
  await fc.assert(property, { seed: 5, numRuns: 1000 });
});

test("an input box whose bottom is out of sight is still the input box", () => {
  const screen = screenOf(["    draft restored", `─── ↑ 5 more ${"─".repeat(40)}`, "  the last rows", "  of a draft"]);
  expect(findInputBox(screen)?.draft).toBe("the last rows\nof a draft");
});

describe("a dialog that is held back", () => {
  const { screen, known } = moment(MOMENT_NAMES.find((name) => findInputBox(moment(name).screen)?.holding));
  const { holding } = findInputBox(screen);
  const { key, prompt } = readMoment(screen, known);

  test("is seen behind a framed notice", () => {
    const notice = ["╭────╮", "│ Resize your terminal │", "╰────╯", ""];
    const reading = readMoment(screenOf(screen.styled.toSpliced(holding + 1, 0, ...notice)), known);
    expect(reading).toMatchObject({ state: "waiting", key });
  });

  test("is not over in the moment before it opens", () => {
    const asked = { key, prompt, during: known.live.statusUpdatedAt };
    expect(readMoment(screenOf(screen.styled.with(holding, "")), { ...known, asked }).state).toBe("unknown");
  });
});

test("a permission beside a half-drawn side pane is not read yet", () => {
  const { screen, known } = moment("first command 100x30");
  const rows = screen.lines.map((line) => (/ \d\. /.test(line) ? `${line.padEnd(99)}  │` : line));
  expect(readMoment(screenOf(rows), known).state).toBe("unknown");
});

test("nobody is asked to move a draft that a message is about to move", () => {
  const rule = "─".repeat(60);
  const screen = screenOf(["Waiting for permission…", "", rule, "❯\u00a0half a thought", rule]);
  const live = { status: "waiting", waitingFor: "permission prompt", statusUpdatedAt: 0 };
  const known = { live, pending: [], launched: [], now: LATER };
  expect(readMoment(screen, known).prompt.options).toEqual(["Set the draft aside"]);
  expect(readMoment(screen, { ...known, sending: true }).state).toBe("working");
});
