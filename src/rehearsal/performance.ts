import { execa } from "execa";
import { PanewardError } from "../core/errors.ts";
import type { JournalEvent } from "../core/events.ts";
import type { Prompt } from "../core/prompt.ts";
import { isLive, type Session } from "../core/session.ts";
import { openContext } from "../operations/context.ts";
import { invoke } from "../operations/invoke.ts";
import type { Context } from "../operations/operation.ts";
import { awaitSession } from "../operations/revive.ts";
import { eventBlocks } from "../render/events.ts";
import { toTerminal } from "../render/terminal.ts";
import { privateDir } from "../store/paths.ts";
import type { ThrowAwayHome } from "./home.ts";
import type { ScriptedModel } from "./model.ts";

export const SESSION_NAME = "rehearsal";
const PATIENCE_MS = 60_000;
const DRAWING_MS = 10_000;

/** One session in a throw-away home, driven as a person would, and narrated to whoever asked for it. */
export class Performance {
  readonly home: ThrowAwayHome;
  readonly model: ScriptedModel;
  readonly cwd: string;
  readonly context: Context;
  /** The pane's screens, by the name of their file. */
  readonly screens = new Map<string, string>();
  readonly #narrate: (text: string) => void;
  #narrated = 0;

  constructor(home: ThrowAwayHome, model: ScriptedModel, { distDir, signal, progress }: Context) {
    this.home = home;
    this.model = model;
    this.cwd = privateDir(home.root, "project");
    this.context = openContext({ role: "person", cwd: this.cwd, env: home.env }, distDir, {
      store: home.store,
      signal,
    });
    this.#narrate = progress;
  }

  /** Undefined until the launch has got far enough. */
  get session(): Session | undefined {
    return this.home.store.sessions.named(SESSION_NAME);
  }

  events(): JournalEvent[] {
    return this.home.store.journal.read({});
  }

  /** Runs a verb. `words` is how its input would be typed. */
  async acc(verb: string, input: object = {}, words = ""): Promise<void> {
    this.#narrate(`\n$ acc ${verb} ${words}`.trimEnd());
    await invoke(verb, input, this.context);
    this.#narrateEvents();
  }

  /** Resolves with the first result of `check` that is not undefined. */
  async until<T>(what: string, check: (session: Session) => T | undefined): Promise<T> {
    const look = (session: Session): T | undefined => {
      this.#narrateEvents();
      if (!isLive(session)) throw new PanewardError("failed", `The session ended before ${what}: ${session.reason}`);
      // Read ahead of the check, so that an end which lands between the two is not taken for an early one.
      const end = this.home.store.journal.last(session.id, "finished");
      const result = check(session);
      if (result === undefined && end)
        throw new PanewardError("failed", `The job ended before ${what}: ${end.reason ?? end.result}`);
      return result;
    };
    const result = await awaitSession(this.context, this.session?.id ?? SESSION_NAME, look, PATIENCE_MS);
    if (result !== undefined) return result;
    throw new PanewardError("timed_out", `Waited ${PATIENCE_MS / 1000} s for ${what}.`);
  }

  /** The next prompt, which must be of this kind. */
  async prompt<Kind extends Prompt["kind"]>(kind: Kind): Promise<Prompt & { kind: Kind }> {
    const prompt = await this.until(`a ${kind}`, (session) => session.prompt ?? undefined);
    if (prompt.kind !== kind) throw new PanewardError("failed", `A ${prompt.kind} came in place of a ${kind}.`);
    return prompt as Prompt & { kind: Kind };
  }

  /** Keeps the screen, if there is a pane. A log can be ahead of the screen, so it waits a moment for `subject`. */
  async photograph(name: string, subject = ""): Promise<void> {
    const pane = this.session?.pane;
    if (!pane) return;
    const tmux = execa({ env: this.home.env, extendEnv: false, reject: false, stripFinalNewline: false });
    const capture = async (flags: string): Promise<string> =>
      (await tmux`tmux -u -S ${pane.socket} capture-pane ${flags} -t ${pane.id}`).stdout;
    const deadline = Date.now() + DRAWING_MS;
    let plain = await capture("-p");
    while (!plain.includes(subject) && Date.now() < deadline) plain = await capture("-p");
    this.screens.set(`${name}.txt`, plain).set(`${name}.ansi`, await capture("-pe"));
  }

  #narrateEvents(): void {
    for (const event of this.home.store.journal.read({ after: this.#narrated })) {
      this.#narrated = event.seq;
      // Nobody can answer this session but the rehearsal.
      const blocks = eventBlocks(event, SESSION_NAME).filter((block) => block.kind !== "actions");
      if (blocks.length > 0) this.#narrate(toTerminal(blocks, { color: false }));
    }
  }
}
