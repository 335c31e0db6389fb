import { expect } from "vitest";
import type { ScriptedQuestion } from "../../src/core/stage.ts";
import { ask, say } from "../rig/index.ts";
import { type Cast, EXIT } from "./cast.ts";

export const STORE = { header: "Store", text: "Which store should it use?", options: ["Postgres", "SQLite", "Redis"] };
const CHECKS = {
  header: "Checks",
  text: "Which checks should run?",
  options: ["Lint", "Types", "Fuzz"],
  multiple: true,
};
const NAME = { header: "Name", text: "What should it be called?", options: ["Orchid", "Walnut"] };

/** Puts a form up. `outcome` waits for the turn's end, and gives the answers as the model got them. */
export async function askForm(cast: Cast, ...questions: ScriptedQuestion[]) {
  const thanks = say("Thanks for answering.");
  const { job, mark } = await cast.play(await cast.shared(cast.traits.asksIn), ask(...questions), thanks);
  const prompt = await job.prompt("question");
  async function outcome() {
    const { toolResults } = await cast.scene.model.reached(thanks);
    await job.event("finished", mark);
    expect(job.events("prompt", mark)).toHaveLength(1);
    expect(job.events("settled", mark)).toMatchObject([{ promptId: prompt.id, by: "person" }]);
    return toolResults.at(-1)?.text ?? "";
  }
  return { job, mark, prompt, outcome };
}

/** Which of the questions' options a tool result names. */
export function picked(result: string, ...questions: ScriptedQuestion[]) {
  return questions.flatMap((question) => question.options).filter((label) => result.includes(label));
}

export function forms(cast: Cast) {
  const test = cast.testWith("questions");

  test("a single choice is shown whole and answered by number; a wrong answer types nothing", async () => {
    const { job, outcome } = await askForm(cast, STORE);
    expect(await job.status()).toMatchObject({
      state: "waiting",
      prompt: {
        kind: "question",
        questions: [{ text: STORE.text, multiple: false, options: STORE.options.map((label) => ({ label })) }],
      },
    });

    const wrong = await job.attempt("form", "7");
    expect(wrong.exitCode).toBe(EXIT.usage);
    expect(wrong.all).toContain("Answer 1");
    expect(wrong.all).toContain(STORE.text);

    await job.acc("form", "2");
    expect((await job.status()).prompt).toBeNull();
    expect(picked(await outcome(), STORE)).toEqual(["SQLite"]);
  });

  test("free text arrives as typed, though it begins like an option's key", async () => {
    const { job, outcome } = await askForm(cast, STORE);
    await job.acc("form", '"2 flat files, 日本語 too"');
    const result = await outcome();
    expect(result).toContain("2 flat files, 日本語 too");
    expect(picked(result, STORE)).toEqual([]);
  });

  test("several questions are answered in one line, by label and with one skipped", async () => {
    const { job, prompt, outcome } = await askForm(cast, STORE, NAME);
    expect(prompt.questions.map((question) => question.text)).toEqual([STORE.text, NAME.text]);
    const wrong = await job.attempt("form", "1, 3");
    expect([wrong.exitCode, wrong.all]).toEqual([EXIT.usage, expect.stringContaining("Answer 2")]);
    await job.acc("form", "skip, walnut");
    expect(picked(await outcome(), STORE, NAME)).toEqual(["Walnut"]);
  });

  test("submit leaves the remaining questions unanswered", async () => {
    const { job, outcome } = await askForm(cast, STORE, NAME);
    await job.acc("form", "3, submit");
    expect(picked(await outcome(), STORE, NAME)).toEqual(["Redis"]);
  });

  cast.testWith("questions", "multiSelect")("a lone multi-select takes several options", async () => {
    const { job, prompt, outcome } = await askForm(cast, CHECKS);
    expect(prompt.questions[0].multiple).toBe(true);
    await job.acc("form", '"2 3"');
    expect(picked(await outcome(), CHECKS)).toEqual(["Types", "Fuzz"]);
  });

  cast.testWith("questions", "multiSelect")("a choice, a multi-select and free text go in one line", async () => {
    const { job, outcome } = await askForm(cast, STORE, CHECKS, NAME);
    await job.acc("form", '2, "1 3", "gate, way"');
    const result = await outcome();
    expect(picked(result, STORE, CHECKS, NAME)).toEqual(["SQLite", "Lint", "Fuzz"]);
    expect(result).toContain("gate, way");
  });

  test("a message sent at a form answers nothing, and arrives after the answer", async () => {
    const question = { ...NAME, options: ["Quince", "Medlar"] };
    const { job, prompt } = await askForm(cast, question);
    const aside = cast.cue();
    await job.send(aside);
    expect((await job.status()).prompt.id).toBe(prompt.id);
    await job.acc("form", "2");
    const { toolResults } = await cast.scene.model.heard(aside);
    expect(picked(toolResults.map((result) => result.text).join(), question)).toEqual(["Medlar"]);
    await job.acc("wait");
  });

  test("a declined form leaves the session idle", async () => {
    const { job, mark } = await askForm(cast, NAME);
    await job.acc("reject");
    await job.state("idle");
    expect(job.events("settled", mark)).toMatchObject([{ by: "person" }]);
    await cast.converse(job);
  });
}
