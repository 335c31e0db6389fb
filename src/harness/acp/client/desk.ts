import { randomUUID } from "node:crypto";
import { PanewardError } from "../../../core/errors.ts";
import type { Answer, PromptContent } from "../../../core/prompt.ts";

export interface Asking {
  key: string;
  prompt: PromptContent;
}

/** The prompts that wait for an answer. Only the oldest is shown. */
export class Desk {
  #waiting: (Asking & { settle(answer?: Answer): void })[] = [];
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get current(): Asking | undefined {
    const [first] = this.#waiting;
    return first && { key: first.key, prompt: first.prompt };
  }

  /** Resolves with what `read` makes of the answer, or undefined if it is withdrawn. If `read` throws, it waits on. */
  ask<T>(prompt: PromptContent, read: (answer: Answer) => T, signal?: AbortSignal): Promise<T | undefined> {
    return new Promise((resolve) => {
      const key = randomUUID();
      const settle = (answer?: Answer): void => {
        resolve(answer && read(answer));
        this.#waiting = this.#waiting.filter((each) => each.key !== key);
        this.#onChange();
      };
      this.#waiting.push({ key, prompt, settle });
      signal?.addEventListener("abort", () => settle());
      this.#onChange();
    });
  }

  answer(key: string, answer: Answer): void {
    const [first] = this.#waiting;
    if (first?.key !== key) throw new PanewardError("refused", "That prompt is no longer waiting.");
    first.settle(answer);
  }

  withdrawAll(): void {
    for (const each of this.#waiting.toReversed()) each.settle();
  }
}
