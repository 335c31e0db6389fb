import { hash } from "node:crypto";

/** Random choices that depend on nothing but their seed. */
export class Dice {
  readonly #seed: string;
  #thrown = 0;

  constructor(...seed: (string | number)[]) {
    this.#seed = seed.join(" ");
  }

  /** From 0 up to 1. */
  share() {
    return hash("sha256", `${this.#seed} ${this.#thrown++}`, "buffer").readUInt32BE() / 2 ** 32;
  }

  chance(probability: number) {
    return this.share() < probability;
  }

  /** Both ends included. */
  between(least: number, most: number) {
    return least + Math.floor(this.share() * (most - least + 1));
  }

  pick<T>(choices: readonly T[]) {
    return choices[this.between(0, choices.length - 1)];
  }

  several<T>(least: number, most: number, make: (index: number) => T) {
    return Array.from({ length: this.between(least, most) }, (_, index) => make(index));
  }

  /** Milliseconds. Races hide at every scale, so 1 to 10 is as likely as 100 to 1,000. */
  moment(longest: number) {
    return Math.floor(longest ** this.share());
  }
}
