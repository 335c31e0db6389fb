import type { ModelRequest, Step } from "../core/stage.ts";
import { say } from "./steps.ts";

/** Gives the step for a request, or undefined to pass it on. */
export type Responder = (request: ModelRequest) => Step | undefined | Promise<Step | undefined>;

/** Chooses the step that answers each request: by cue, else from the queue, else by a responder, else "Done." */
export class Script {
  readonly #cued = new Map<string, Step[]>();
  readonly #queue: Step[] = [];
  readonly #responders: Responder[] = [];

  /**
   * Steps for the conversation in which a user text holds `cue`. Only a conversation's newest cue is played, so
   * sessions do not take each other's steps, and what an interrupted turn left over is dropped at the next cue.
   */
  on(cue: string, ...steps: Step[]): void {
    this.#cued.set(cue, [...(this.#cued.get(cue) ?? []), ...steps]);
  }

  /** Steps for whichever conversation asks next. */
  queue(...steps: Step[]): void {
    this.#queue.push(...steps);
  }

  /** The responder added last is asked first. */
  respond(responder: Responder): void {
    this.#responders.unshift(responder);
  }

  async next(request: ModelRequest): Promise<Step> {
    let step = this.#stepsCuedBy(request)?.shift() ?? this.#queue.shift();
    for (const responder of this.#responders) step ??= await responder(request);
    return step ?? say("Done.");
  }

  #stepsCuedBy({ userTexts }: ModelRequest): Step[] | undefined {
    const history = userTexts.join("\n");
    const [newest] = [...this.#cued]
      .map(([cue, steps]) => ({ cue, steps, at: history.lastIndexOf(cue) }))
      .filter(({ at }) => at >= 0)
      .sort((a, b) => b.at - a.at || b.cue.length - a.cue.length);
    return newest?.steps;
  }
}
