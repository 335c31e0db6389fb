import { setTimeout as sleep } from "node:timers/promises";
import { watcherLock } from "../../src/watcher/locks.ts";
import type { SessionHandle } from "../rig/session.ts";
import type { Dice } from "./dice.ts";

const LATEST_MS = 1500;

/** What goes wrong around a session while it is driven. */
export class Mischief {
  kills = 0;
  readonly #job: SessionHandle;
  readonly #dice: Dice;
  readonly #record: (what: "resize" | "scroll" | "kill", detail: string) => void;
  readonly #pending: Promise<unknown>[] = [];

  constructor(job: SessionHandle, dice: Dice, record: (what: "resize" | "scroll" | "kill", detail: string) => void) {
    this.#job = job;
    this.#dice = dice;
    this.#record = record;
  }

  /** Called as an action begins, so that the trouble falls in and just after it on a machine of any speed. */
  stir() {
    const dice = this.#dice;
    const side = (least: number, most: number) =>
      String(dice.pick([least, most, ...dice.several(3, 3, () => dice.between(least, most))]));
    const [width, height] = [side(60, 250), side(20, 70)];
    this.#maybe(0.35, async () => {
      await this.#job.tmux("resize-window", "-x", width, "-y", height);
      this.#record("resize", `${width}x${height}`);
    });
    this.#maybe(0.12, async () => {
      await this.#job.tmux("copy-mode", "-u");
      this.#record("scroll", "");
    });
    this.#maybe(0.12, () => {
      const { id, watcherPid } = this.#job.stored;
      // Without the lock, that process is dead and its id may be another's.
      if (!watcherPid || !this.#job.scene.store.locks.isHeld(watcherLock(id))) return;
      process.kill(watcherPid, "SIGKILL");
      this.kills++;
      this.#record("kill", "");
    });
  }

  async subside() {
    await Promise.all(this.#pending.splice(0));
  }

  #maybe(probability: number, trouble: () => unknown) {
    if (!this.#dice.chance(probability)) return;
    // During a launch there may be no pane or watcher to trouble yet.
    const attempt = sleep(this.#dice.moment(LATEST_MS)).then(trouble);
    this.#pending.push(attempt.catch(() => {}));
  }
}
