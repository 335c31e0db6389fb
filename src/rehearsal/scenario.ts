import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PanewardError } from "../core/errors.ts";
import { type Exchange, timesTold } from "./model.ts";
import { type Performance, SESSION_NAME } from "./performance.ts";
import { ask, edit, plan, read, runWithPermission, say } from "./steps.ts";

const TASK = "Make the greeting friendlier";
const FILE = "greet.js";
const SOURCE = 'export function greet(name) {\n  return "Hello " + name;\n}\n';
const [BEFORE, AFTER] = ['  return "Hello " + name;', '  return "Welcome back, " + name + "!";'];
const QUESTIONS = [
  { header: "Tone", text: "Which tone should the greeting take?", options: ["Formal", "Warm", "Playful"] },
  { header: "Words", text: "Which words should it open with?", options: ["Hi", "Good day"] },
];
const ANSWERS = '2, "Welcome back"';
const FIRST_PLAN = "# A friendlier greeting\n\n1. Open with the new words in greet.js.";
const FEEDBACK = "Keep a copy of the old file first";
const SECOND_PLAN = "# A friendlier greeting\n\n1. Copy greet.js to greet.old.js.\n2. Open with the new words.";
const COPY = "greet.old.js";
const COMMAND = `cp ${FILE} ${COPY}`;
const RESULT = "The greeting is warmer now, and the old one is in greet.old.js.";

export interface Check {
  name: string;
  /** What has been shown if it holds. */
  claim: string;
  /** Throws if it does not hold. `look` keeps the screen once it shows the subject. */
  play(show: Performance, look: (subject: string) => Promise<void>): Promise<void>;
}

/** One job from launch to stop. Each check starts where the one before it ended. */
export const SCENARIO: Check[] = [
  {
    name: "launch",
    claim: "it starts, and the task reaches the model",
    async play(show, look) {
      writeFileSync(join(show.cwd, FILE), SOURCE);
      show.model.queue(
        { ...ask(...QUESTIONS), preface: "Two questions before I plan." },
        plan(FIRST_PLAN),
        plan(SECOND_PLAN),
        runWithPermission(COMMAND),
        read(FILE),
        edit(FILE, BEFORE, AFTER),
        say(RESULT),
      );
      await show.acc("launch", { task: TASK, name: SESSION_NAME, permissionMode: "plan" }, `"${TASK}"`);
      await heard(show, TASK);
      await look(TASK);
    },
  },
  {
    name: "form",
    claim: "a form is read whole, and answered with a choice and free text",
    async play(show, look) {
      const { questions } = await show.prompt("question");
      await look("Playful");
      const shown = questions.map(({ text, options }) => [text, options.map((option) => option.label)]);
      insist(`${shown}` === `${QUESTIONS.map(({ text, options }) => [text, options])}`, "The form was misread.");
      await show.acc("form", { answers: ANSWERS }, `'${ANSWERS}'`);
      const answers = (await heard(show, "Welcome back")).toolResults.at(-1)?.text ?? "";
      insist(answers.includes("Warm") && !/Formal|Playful/.test(answers), `The model got other answers: ${answers}`);
    },
  },
  {
    name: "plan",
    claim: "a plan arrives in full",
    async play(show, look) {
      const prompt = await show.prompt("plan");
      await look("Open with the new words");
      insist(prompt.plan.trim() === FIRST_PLAN, "The plan was misread.");
    },
  },
  {
    name: "revision",
    claim: "feedback reaches the model, and brings a new plan",
    async play(show, look) {
      await show.acc("revise", { text: FEEDBACK }, `"${FEEDBACK}"`);
      await heard(show, FEEDBACK);
      const prompt = await show.prompt("plan");
      await look("Copy greet.js");
      insist(prompt.plan.trim() === SECOND_PLAN, "The revised plan was misread.");
    },
  },
  {
    name: "permission",
    claim: "after the plan's approval, a command is shown and waits for its own",
    async play(show, look) {
      await show.acc("approve");
      const prompt = await show.prompt("permission");
      await look(COMMAND);
      insist(JSON.stringify(prompt).includes(COMMAND), "The permission does not show its command.");
      insist(!existsSync(join(show.cwd, COPY)), "The command ran before it was approved.");
      await show.acc("approve");
      await show.until("the command's effect", () => existsSync(join(show.cwd, COPY)) || undefined);
    },
  },
  {
    name: "edit",
    claim: "an edit is shown as a diff, and made",
    async play(show, look) {
      const edited = (): boolean => readFileSync(join(show.cwd, FILE), "utf8").includes(AFTER);
      // Only some harnesses ask before they edit.
      const asks = await show.until("the edit", ({ prompt }) => (edited() ? false : prompt ? true : undefined));
      await look(FILE);
      if (asks) {
        await show.prompt("permission");
        await show.acc("approve");
      }
      const isEdit = (): boolean =>
        show.events().some((event) => event.type === "tool" && ["edit", "patch"].includes(event.call.kind));
      await show.until("the edit and its diff", () => (edited() && isEdit()) || undefined);
    },
  },
  {
    name: "result",
    claim: "the job ends with the agent's last words",
    async play(show, look) {
      const end = await show.until("the job's end", () => show.events().find((event) => event.type === "finished"));
      await look("is warmer now");
      insist(end.outcome === "completed" && end.result === RESULT, `The job ended as ${end.outcome}: ${end.result}`);
    },
  },
  {
    name: "stop",
    claim: "it exits when asked",
    async play(show) {
      await show.acc("stop");
      insist(show.session?.state === "ended", "The session did not end.");
    },
  },
];

/** What the model received is the judge of what was typed. */
function heard(show: Performance, text: string): Promise<Exchange> {
  return show.until(`the arrival of "${text}"`, () => show.model.requests.find((request) => timesTold(request, text)));
}

function insist(holds: boolean, otherwise: string): void {
  if (!holds) throw new PanewardError("failed", otherwise);
}
