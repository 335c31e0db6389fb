import { execa } from "execa";
import type { EventBody, EventOf } from "../../src/core/events.ts";
import type { Prompt } from "../../src/core/prompt.ts";
import type { Session, SessionState } from "../../src/core/session.ts";
import type { Scene } from "./scene.ts";

/** One session of a scene. Commands go through `acc`; waits listen to the store, which starts no process. */
export class SessionHandle {
  readonly scene: Scene;
  readonly name: string;

  constructor(scene: Scene, name: string) {
    this.scene = scene;
    this.name = name;
  }

  /** `acc VERB -s NAME …`, which must succeed. A verb may be two words. */
  acc(verb: string, ...args: string[]) {
    return this.scene.acc(...verb.split(" "), "-s", this.name, ...args);
  }

  /** The same, whatever its exit code. */
  attempt(verb: string, ...args: string[]) {
    return this.scene.attempt(...verb.split(" "), "-s", this.name, ...args);
  }

  json(verb: string, ...args: string[]) {
    return this.scene.json(...verb.split(" "), "-s", this.name, "--json", ...args);
  }

  status() {
    return this.json("status");
  }

  send(text: string) {
    return this.acc("send", "--", text);
  }

  /** The session as it is stored now. */
  get stored(): Session {
    const session = this.scene.store.sessions.named(this.name);
    if (!session) throw new Error(`No session is named ${this.name}.`);
    return session;
  }

  /** The newest `seq` in the journal: give it as `after` to see only what happens from now on. */
  mark() {
    return this.scene.store.journal.head();
  }

  events<Type extends EventBody["type"]>(type?: Type, after = 0) {
    const query = { sessionId: this.stored.id, after, types: type && [type] };
    return this.scene.store.journal.read(query) as EventOf<Type>[];
  }

  /** Waits for the first event of a type that passes `check`. */
  event<Type extends EventBody["type"]>(type: Type, after = 0, check = (_: EventOf<Type>): unknown => true) {
    return this.#until(`a ${type} event`, () => this.events(type, after).find(check));
  }

  /** Waits until the agent has said `text`. */
  said(text: string, after = 0) {
    return this.event("assistant", after, (event) => event.text.includes(text));
  }

  /** Waits until the agent has said `text` and the job is at rest. */
  async finished(text: string) {
    const finished = await this.event("finished", (await this.said(text)).seq);
    await this.state("idle");
    return finished;
  }

  state(...states: SessionState[]) {
    return this.#until(`the state ${states.join(" or ")}`, () => states.includes(this.stored.state) && this.stored);
  }

  /** Waits until a prompt of this kind is up, other than the one given. */
  prompt<Kind extends Prompt["kind"]>(kind: Kind, previous?: { id: string }) {
    return this.#until(`a ${kind} prompt`, () => {
      const { prompt } = this.stored;
      return prompt?.kind === kind && prompt.id !== previous?.id && (prompt as Prompt & { kind: Kind });
    });
  }

  /** A tmux command aimed at the pane, behind paneward's back, as a person who attached would act. */
  async tmux(command: string, ...args: string[]) {
    const { pane } = this.stored;
    if (!pane) throw new Error(`${this.name} has no pane.`);
    const options = { env: this.scene.env, extendEnv: false };
    return (await execa("tmux", ["-u", "-S", pane.socket, command, "-t", pane.id, ...args], options)).stdout;
  }

  screen() {
    return this.tmux("capture-pane", "-p");
  }

  /** A session that has ended will not get there, so the wait fails at once. */
  #until<T>(what: string, check: () => T) {
    return this.scene.until(`${what} of ${this.name}`, () => {
      const { state, reason, crashed } = this.stored;
      const result = check();
      if (!result && state === "ended" && !crashed && !this.stored.watcherPid) {
        throw new Error(`Waited for ${what}, but ${this.name} ended: ${reason}`);
      }
      return result;
    });
  }
}
