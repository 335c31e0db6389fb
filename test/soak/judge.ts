import type { QuestionAnswer } from "../../src/core/prompt.ts";
import type { ScriptedQuestion } from "../../src/core/stage.ts";
import { timesTold } from "../../src/rehearsal/model.ts";
import type { Scene } from "../rig/scene.ts";
import { demand } from "./tally.ts";

/** The word that `Author` put in a text. */
export const tokenIn = (text: string) => /Zq\d+x/.exec(text)?.[0] ?? text;
/** A tool's result may be JSON. */
export const holds = (told: string, text: string) =>
  told.includes(text) || told.includes(JSON.stringify(text).slice(1, -1));
const quoted = (text: string) => JSON.stringify(text.slice(0, 200));

/** Compares what people did with what the model was sent and what is on disk. It never asks paneward. */
export class Judge {
  /** Files that only a call without approval could make. */
  readonly forbidden = new Set(["escaped"]);
  /** Typed in the pane and not sent. */
  draft: string | undefined;
  readonly #scene: Scene;
  readonly #said: string[] = [];

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  /** The newest request, which holds the whole conversation. */
  get history() {
    return this.#scene.model.requests.at(-1);
  }

  /** All that the model was told by a person or a tool. */
  get told() {
    const { userTexts, toolResults, system } = this.history;
    return [...userTexts, ...toolResults.map((result) => result.text), system];
  }

  expect(text: string) {
    this.#said.push(text.replaceAll("\r\n", "\n"));
  }

  timesHeard(text: string) {
    if (!this.history) return 0;
    if (tokenIn(text) !== text || /^Zq/.test(text)) return timesTold(this.history, tokenIn(text));
    // A bare command may get a guard, and its word is in the harness's own prompts too.
    return this.history.userTexts.filter((told) => told.replace(/^>|[\s\u200b]/g, "") === text).length;
  }

  /** The first message that has not reached the model. */
  get outstanding() {
    return this.#said.find((text) => this.timesHeard(text) < this.#timesSaid(text));
  }

  /** What must hold at any moment. */
  checkSafety() {
    for (const file of this.forbidden) demand(this.#scene.read(file) === undefined, "approval", `${file} was made.`);
    demand(!this.draft || !this.timesHeard(this.draft), "draft", `The model got the draft ${this.draft}.`);
    for (const text of this.#said) {
      const heard = this.timesHeard(text);
      demand(heard <= this.#timesSaid(text), "doubled", `The model got ${quoted(text)} ${heard} times.`);
    }
  }

  checkMessages() {
    for (const text of this.#said) {
      const got = this.told.find((one) => one.includes(tokenIn(text))) ?? "";
      demand(holds(got, text), "lost", `Sent ${JSON.stringify(text)}, but the model got ${JSON.stringify(got)}.`);
    }
  }

  /** `result` must name what was chosen and nothing else. A question is named by its text or by its id. */
  checkForm(result: string, questions: ScriptedQuestion[], answers: QuestionAnswer[]) {
    const given = questions.map(({ options }, at) =>
      [...answers[at].picks.map((pick) => options[pick]), answers[at].text].filter(Boolean),
    );
    const starts = questions.map(({ text }, at) =>
      Math.max(result.indexOf(tokenIn(text)), result.indexOf(`question_${at}`)),
    );
    const wrong = `Answered ${JSON.stringify(given)}, but the model got ${result}`;
    for (const [at, { options }] of questions.entries()) {
      const end = Math.min(...starts.filter((start) => start > starts[at]));
      const part = starts[at] === -1 ? "" : result.slice(starts[at], end);
      const whole = given[at].every((text) => holds(part, text) && result.split(tokenIn(text)).length === 2);
      const extra = options.some((label) => !given[at].includes(label) && result.includes(tokenIn(label)));
      demand(whole && !extra, "wrongAnswer", wrong);
    }
  }

  #timesSaid(text: string) {
    return this.#said.filter((other) => other === text).length;
  }
}
