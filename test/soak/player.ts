import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Prompt } from "../../src/core/prompt.ts";
import type { Step } from "../../src/core/stage.ts";
import { openContext } from "../../src/operations/context.ts";
import { invoke } from "../../src/operations/invoke.ts";
import { ensureWatcher } from "../../src/operations/revive.ts";
import { say } from "../../src/rehearsal/steps.ts";
import { ROOT } from "../rig/programs.ts";
import type { Scene } from "../rig/scene.ts";
import type { SessionHandle } from "../rig/session.ts";
import { Author } from "./author.ts";
import { Dice } from "./dice.ts";
import { holds, Judge, tokenIn } from "./judge.ts";
import { Mischief } from "./mischief.ts";
import { demand, Fault, type FaultKind, type Tally } from "./tally.ts";

const PATIENCE_MS = Number(process.env.TEST_WAIT_SECONDS ?? 90) * 1000;
const CHECK_MS = 40;

/** One session and the person who drives it from afar. Operations run in this process, as they do in the gateway. */
export class Player {
  readonly job: SessionHandle;
  readonly tally: Tally;
  readonly dice: Dice;
  readonly author: Author;
  readonly judge: Judge;
  readonly mischief: Mischief;
  /** What was done, in order. */
  readonly steps: string[] = [];
  mode: "plan" | "default";
  #script: Step[] = [];
  readonly #prompts: string[] = [];

  constructor(job: SessionHandle, seed: string, tally: Tally) {
    this.job = job;
    this.tally = tally;
    this.dice = new Dice(seed);
    this.author = new Author(this.dice);
    this.judge = new Judge(job.scene);
    this.mischief = new Mischief(job, new Dice(seed, "mischief"), (what, detail) => {
      tally.add(what);
      this.note(`(${what}) ${detail}`);
    });
    this.mode = this.dice.chance(0.75) ? "plan" : "default";
    // A harness may drop a response that a message overtakes, so a step is played until the history has it.
    job.scene.model.respond(({ body }) => {
      const history = JSON.stringify(body);
      return this.#script.find((step) => !history.includes(tokenIn(JSON.stringify(step))));
    });
  }

  get scene(): Scene {
    return this.job.scene;
  }

  get launched() {
    return this.scene.store.sessions.named(this.job.name) !== undefined;
  }

  note(step: string) {
    this.steps.push(`${new Date().toISOString().slice(14, 23)} ${step.slice(0, 300)}`);
  }

  /** What the model does from now on. */
  script(...steps: Step[]) {
    this.#script = steps;
  }

  reply() {
    return say(this.author.reply());
  }

  played(step: Step) {
    return this.scene.model.requests.find((request) => request.step === step && request.tokens);
  }

  /** The first message launches the session. */
  async send(text: string) {
    this.tally.add("message");
    this.judge.expect(text);
    if (this.launched) return this.acc("send", { text });
    const launch = { name: this.job.name, permissionMode: this.mode, planApproval: "ask", worktree: "off" };
    return this.#call("launch", { ...launch, task: text });
  }

  acc(verb: string, input: object = {}) {
    return this.#call(verb, { session: this.job.name, ...input });
  }

  /** A watcher that is killed as it answers cannot always tell whether it did. What the model gets will. */
  async answer(prompt: Prompt, verb: string, input: object = {}) {
    const { kills } = this.mischief;
    if (prompt.kind !== "dialog") this.tally.add(prompt.kind === "question" ? "form" : prompt.kind);
    try {
      await this.acc(verb, verb === "send" ? input : { prompt: prompt.id, ...input });
    } catch (error) {
      if (this.mischief.kills === kills || !error.message.includes("watcher was restarted")) throw error;
      this.tally.add("cutOff");
    }
  }

  /** Waits for a prompt that has not been seen before, which must be of this kind and show these texts. */
  async prompt<Kind extends Prompt["kind"]>(kind: Kind, ...texts: string[]) {
    const prompt = await this.until("missed", `a ${kind}`, () => this.#unseen());
    const shown = JSON.stringify(prompt);
    // Where a draft hides what is asked, Claude Code's driver first asks to move it.
    if (this.judge.draft && prompt.kind === "dialog" && prompt.options[0] === "Set the draft aside") {
      this.#prompts.push(prompt.id);
      await this.answer(prompt, "approve", { choice: 1 });
      return this.prompt(kind, ...texts);
    }
    const same = prompt.kind === kind && texts.every((text) => shown.includes(tokenIn(text)));
    demand(same, "repeated", `Expected a ${kind} with ${texts.map(tokenIn)}, but got ${shown}`);
    const cut = texts.find((text) => !holds(shown, text));
    demand(!cut, "missed", `${JSON.stringify(cut)} is not in ${shown}`);
    this.#prompts.push(prompt.id);
    this.note(`sees ${kind} ${prompt.id}`);
    return prompt as Prompt & { kind: Kind };
  }

  /** Waits until all that was said has arrived and the job is at rest, and judges the conversation so far. */
  async rest() {
    const { id } = this.job.stored;
    const calm = () => {
      const extra = this.#unseen();
      demand(!extra, "repeated", `Nothing more was asked, but there is ${JSON.stringify(extra)}`);
      return true;
    };
    await this.until("lost", "every message to reach the model", () => calm() && !this.judge.outstanding);
    const idle = () => this.job.stored.state === "idle" && this.scene.store.inbox.open(id).length === 0;
    await this.until("stuck", "the job to come to rest", () => calm() && idle());
    this.judge.checkMessages();
    // A message that was held or queued has no caller left to tell.
    const { inbox } = this.scene.store;
    for (let request = inbox.get(1); request; request = inbox.get(request.id + 1)) {
      const failed = request.intent.kind === "message" && request.status !== "delivered";
      demand(!failed, "request", `A message ended ${request.status}: ${request.reason}`);
    }
  }

  /** A dead watcher is started again meanwhile, as `acc wait` or the gateway would. */
  async until<T>(kind: FaultKind, what: string, check: () => T | Promise<T>) {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(CHECK_MS)) {
      const { state, reason } = await ensureWatcher(this.#context(), this.job.stored);
      demand(state !== "ended", "stuck", `The session ended: ${reason}`);
      const result = await check();
      if (!result) continue;
      this.judge.checkSafety();
      return result;
    }
    this.judge.checkSafety();
    throw new Fault(kind, `Waited ${PATIENCE_MS / 1000} s for ${what}.`);
  }

  async #call(verb: string, input: object) {
    this.note(`${verb} ${JSON.stringify({ ...input, session: undefined })}`);
    this.mischief.stir();
    try {
      const { status, reason } = (await invoke(verb, input, this.#context())) as Record<string, string>;
      if (status) this.note(`  → ${status} ${reason ?? ""}`);
    } catch (error) {
      throw new Fault("request", `${verb}: ${error.message}`);
    }
  }

  #unseen() {
    return this.job.events("prompt").find(({ prompt }) => !this.#prompts.includes(prompt.id))?.prompt;
  }

  #context() {
    const { cwd, env, store } = this.scene;
    return openContext({ role: "person", cwd, env }, join(ROOT, "dist"), { store });
  }
}
