import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as z from "zod/mini";
import { PanewardError } from "../../../src/core/errors.ts";
import { defaulted, described, optional } from "../../../src/core/schema.ts";
import { toTerminal } from "../../../src/render/terminal.ts";
import { parseArgv, parseLine } from "../../../src/surfaces/command-line/parse.ts";

const verb = (name: string, shape: object, positional?: string, aliases?: string[]) => ({
  name,
  aliases,
  summary: `About ${name}.`,
  group: "Verbs",
  load: async () => ({ default: { input: z.strictObject(shape), positional, examples: [`${name} example`] } }),
});
const session = optional("The session.", z.string());
const launch = {
  task: described("What to do.", z.string()),
  name: optional("Its name.", z.string()),
  force: optional("Keep going.", z.boolean()),
  draft: defaulted("As a draft.", z.boolean(), true),
  permissionMode: defaulted("The mode.", z.enum(["plan", "acceptEdits"]), "plan"),
  budget: optional("In USD.", z.number()),
  verify: optional("A check.", z.array(z.string())),
};
const dialect = {
  program: "acc",
  verbs: [
    verb("launch", launch, "task"),
    verb("send", { session, text: z.string() }, "text"),
    verb("form", { session, answers: z.string() }, "answers"),
    verb("keys", { session, keys: z.array(z.string()) }, "keys"),
    verb("stop", { session }, undefined, ["quit"]),
    verb("goal start", launch, "task"),
    verb("goal stop", { session }),
  ],
};
const argv = (...words: string[]) => parseArgv(words, dialect);
const typed = (line: string) => parseLine(line, dialect);
const both = (line: string) => [() => argv(...line.split(" ")), () => typed(line)];
const seeded = { seed: 1, numRuns: 1000 };

describe("in a shell and in chat alike", () => {
  test.each([
    ["launch --name a --budget $1.5 --force fix it", { name: "a", budget: 1.5, force: true, task: "fix it" }],
    [
      "Launch —name=a –Permission-Mode accept-edits --no-draft x",
      { name: "a", permissionMode: "acceptEdits", draft: false, task: "x" },
    ],
    ["goal start --verify a --verify b x", { verify: ["a", "b"], task: "x" }],
    ["launch -- --force x", { task: "--force x" }],
    ["send - one — two -3", { text: "- one — two -3" }],
    ["send hello there -s a", { session: "a", text: "hello there" }],
    ["-s a goal stop", { session: "a" }],
    ["quit a", { session: "a" }],
    ["keys Down -s a Enter", { session: "a", keys: ["Down", "Enter"] }],
  ])("%s", async (line, input) => {
    for (const parse of both(line)) expect((await parse()).input).toEqual(input);
  });

  test.each([
    ["lanuch x", "no command", "Did you mean launch?"],
    ["goal strat x", "no command", "Did you mean goal start?"],
    ["launch --nmae a x", "no flag --nmae", "Did you mean --name?"],
    ["launch --permission-mode pln x", "one of plan, acceptEdits", "Did you mean plan?"],
    ["launch --budget 1,5 x", "takes a number", undefined],
    ["launch --name --force x", "--name needs a value", "Its name."],
    ["launch --name a --name b x", "given twice", "once"],
    ["launch --force", "launch needs its task", "acc launch [flags] TASK"],
    ["stop a b", "more than this command takes", "--help"],
    ["launch --constructor x", "no flag", "--help"],
  ])("refuses %s", async (line, message, hint) => {
    for (const parse of both(line)) {
      const expected = {
        code: "usage",
        message: expect.stringContaining(message),
        hint: hint && expect.stringContaining(hint),
      };
      await expect(parse()).rejects.toMatchObject(expected);
    }
  });

  test("help lists the verbs, a group's verbs, or a verb's flags", async () => {
    const help = async (line: string) => toTerminal((await typed(line)).blocks, { color: false });
    expect(await help("")).toMatch(/launch +About launch/);
    expect(await help("goal")).not.toContain("About launch");
    expect(await help("help launch")).toBe(await help("launch —help"));
    expect(await help("launch -h")).toMatch(
      /--permission-mode MODE +The mode. One of plan, acceptEdits. Default: plan.[\s\S]*acc launch example/,
    );
  });
});

describe("in chat", () => {
  test.each([
    ["launch  --name a\nDon't break “it”,\n\n  or else ", { name: "a", task: "Don't break “it”,\n\n  or else" }],
    ["launch “fix it” —name ‘a b’", { name: "a b", task: "fix it" }],
    ["launch 'don't stop' --verify=\"npm test\"", { verify: ["npm test"], task: "don't stop" }],
    ['launch "a" and "b"', { task: '"a" and "b"' }],
    ["launch use git push --force here, see --help too", { task: "use git push --force here, see --help too" }],
    ["launch -- run git push --force", { task: "run git push --force" }],
    ["launch — run git push --force", { task: "run git push --force" }],
    ['form -s a "gate, way"', { session: "a", answers: '"gate, way"' }],
    ["1, “my repo”, skip", { answers: "1, “my repo”, skip" }],
  ])("%j", async (line, input) => {
    expect((await typed(line)).input).toEqual(input);
  });

  test.each(["a ", "« ", "'a ", "-x "])("a megabyte of %j arrives whole", async (piece) => {
    const text = `x ${piece.repeat(2 ** 20 / piece.length)}x`;
    for (const start of ["send", "send --"]) expect((await typed(`${start} ${text}`)).input.text === text).toBe(true);
  });

  test("a flag at the end of unquoted text is neither obeyed nor dropped", async () => {
    await expect(typed("launch run git push --force")).rejects.toThrow("not clear whether --force is a flag");
    await expect(typed("send run it with --json")).rejects.toThrow("not clear whether --json is a flag");
  });
});

const pieces = [
  "a",
  " ",
  " ",
  "\n",
  "-",
  "--",
  "—",
  "-s",
  "--force",
  "--name",
  "=",
  '"',
  "'",
  "“",
  "”",
  "’",
  "\\",
  "é",
];
const text = fc.array(fc.constantFrom(...pieces), { maxLength: 16 }).map((all) => all.join(""));

test("after --, any text arrives as it was given", () =>
  fc.assert(
    fc.property(text, async (task) => {
      expect((await argv("launch", "--", task)).input).toEqual({ task });
      expect((await typed(`launch -- x ${task}x`)).input).toEqual({ task: `x ${task}x` });
    }),
    seeded,
  ));

test("any line is a command or a usage error", () =>
  fc.assert(
    fc.property(fc.constantFrom("", "launch ", "keys ", "goal "), text, async (start, rest) => {
      const outcome = await typed(start + rest).catch((error) => error);
      expect(outcome instanceof PanewardError ? outcome.code : outcome.kind).toMatch(/^(usage|call|help)$/);
    }),
    seeded,
  ));
