import { expect, test } from "vitest";
import type { Capability, Harness } from "../../src/core/harness.ts";
import type { PermissionMode } from "../../src/core/session.ts";
import type { Step } from "../../src/core/stage.ts";
import { type Scene, type SceneOptions, type SessionHandle, say } from "../rig/index.ts";

export { timesTold } from "../../src/rehearsal/model.ts";

export const EXIT = { failed: 1, usage: 2, refused: 4, timedOut: 5 };

const TRAITS = ["subagents", "parallel", "usageLimit", "newConversation", "conversationList", "liveUsage"] as const;
type Trait = (typeof TRAITS)[number];

/** Where harnesses differ in ways that are no capability of paneward's. */
export interface Traits extends Pick<SceneOptions, "stage" | "programs" | "settings"> {
  /** What its stage cannot play, or its pane does not have. Those scenarios are skipped. */
  lacks?: Trait[];
  /** The mode in which it can ask questions, if not `default`. */
  asksIn?: PermissionMode;
  /** Does what a person would to begin a new conversation in the pane. By default, that is typing `/clear`. */
  newConversation?(job: SessionHandle): Promise<void>;
}

/** The sessions that scenarios share, because starting a harness costs more than most scenarios do. */
export class Cast {
  readonly scene: Scene;
  readonly harness: Harness;
  readonly traits: Traits;
  readonly #shared = new Map<PermissionMode, SessionHandle>();
  #cues = 0;

  constructor(scene: Scene, harness: Harness, traits: Traits) {
    this.scene = scene;
    this.harness = harness;
    this.traits = traits;
  }

  can(capability: Capability) {
    return this.harness.capabilities.includes(capability);
  }

  /** `test`, for a harness with all these capabilities and traits. */
  testWith(...needs: (Capability | Trait)[]) {
    const has = (need) => (TRAITS.includes(need) ? !this.traits.lacks?.includes(need) : this.can(need));
    return test.runIf(needs.every(has));
  }

  /** A message that no other holds, which plays these steps. */
  cue(...steps: Step[]) {
    const text = `Please do chore ${++this.#cues} now`;
    this.scene.model.on(text, ...steps);
    return text;
  }

  /** A session of the scenario's own, stopped when the scenario ends. */
  launch(mode: PermissionMode, task: string, ...flags: string[]) {
    return this.scene.launch(task, "--permission-mode", mode, "--plan-approval", "ask", "--worktree", "off", ...flags);
  }

  /** The same, once its first turn is over. */
  async fresh(mode: PermissionMode = "default", ...flags: string[]) {
    const job = await this.launch(mode, this.cue(say("Ready.")), ...flags);
    await job.finished("Ready.");
    return job;
  }

  /** An idle session that other scenarios use too. */
  async shared(mode: PermissionMode = "default") {
    const known = this.#shared.get(mode);
    const job = known?.stored.state === "idle" ? known : await this.fresh(mode);
    this.#shared.set(mode, job);
    return job;
  }

  /** Sends a message that plays these steps. `mark` is the journal's end from before it. */
  async play(job: SessionHandle, ...steps: Step[]) {
    const turn = { job, mark: job.mark(), text: this.cue(...steps) };
    await job.send(turn.text);
    return turn;
  }

  /** Plays the steps in the shared session. */
  async turn(...steps: Step[]) {
    return this.play(await this.shared(), ...steps);
  }

  /** One plain turn, which shows that the session still works. Returns what the model was sent. */
  async converse(job: SessionHandle) {
    const reply = `Reply ${this.#cues + 1} is here.`;
    const { text } = await this.play(job, say(reply));
    await job.finished(reply);
    return { text, reply, request: await this.scene.model.heard(text) };
  }

  /** Grants each permission until the job is at rest, for steps that only some harnesses ask about. */
  async allowAll(job: SessionHandle, mark: number) {
    for (;;) {
      const next = await this.scene.until(
        "a permission or the job's end",
        () => job.events("finished", mark)[0] ?? job.stored.prompt,
      );
      if ("seq" in next) return job.state("idle");
      expect(next.kind).toBe("permission");
      await job.acc("approve", "--prompt", next.id);
    }
  }

  /** Stops a scenario's own sessions; after a failure the shared ones too, so that the failure does not spread. */
  async clearUp(failed: boolean) {
    if (failed) this.#shared.clear();
    const shared = [...this.#shared.values()].map((job) => job.name);
    const others = this.scene.store.sessions.live().filter(({ name }) => !shared.includes(name));
    await Promise.all(others.map(({ name }) => this.scene.session(name).attempt("stop")));
  }
}
