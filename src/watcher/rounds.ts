import type { Settings } from "../core/settings/index.ts";
import { Alarm } from "./alarm.ts";
import { complain } from "./complain.ts";
import { postCallbacks } from "./duties/callbacks.ts";
import { suspendWhenIdle } from "./duties/idle.ts";
import { lookUpPrices } from "./duties/prices.ts";
import { unattendedDuties } from "./duties/unattended.ts";
import { followWorktree } from "./duties/worktree.ts";
import type { Duty } from "./duty.ts";
import type { Ledger } from "./ledger.ts";
import { spawnErrand } from "./runtime.ts";

/** In this order, each sees the `finished` that the one before may have emitted. */
const DUTIES: Duty[] = [lookUpPrices, ...unattendedDuties, followWorktree, postCallbacks, suspendWhenIdle];
/** While the agent works, a round for each event would cost more than the events. */
const BUSY_GAP_MS = 250;
/** Keeps an errand that fails at once from being started without end. */
const FAILED_ERRAND_PAUSE_MS = 30_000;
const RETRY_MS = 5000;

/** Runs the duties and their errands. */
export class Rounds {
  attached = false;
  readonly #ledger: Ledger;
  readonly #settings: Settings;
  readonly #runtimeDir: string;
  readonly #alarm = new Alarm(() => this.run());
  readonly #errands = new Set<string>();
  #lastAt = 0;

  constructor(ledger: Ledger, settings: Settings, runtimeDir: string) {
    this.#ledger = ledger;
    this.#settings = settings;
    this.#runtimeDir = runtimeDir;
  }

  soon(busy: boolean): void {
    this.#alarm.ringBy(busy ? this.#lastAt + BUSY_GAP_MS : 0);
  }

  run(): void {
    const { store } = this.#ledger;
    this.#alarm.cancel();
    this.#lastAt = Date.now();
    for (const duty of DUTIES) {
      const errands: string[] = [];
      try {
        const next = store.transaction(() =>
          duty({
            store,
            session: this.#ledger.session(),
            settings: this.#settings,
            now: Date.now(),
            attached: this.attached,
            errand: (name) => errands.push(name),
          }),
        );
        this.#alarm.ringBy(next);
        for (const name of errands) this.#errand(name);
      } catch (error) {
        complain(error);
        this.#alarm.ringBy(Date.now() + RETRY_MS);
      }
    }
  }

  #errand(name: string): void {
    if (this.#errands.has(name)) return;
    this.#errands.add(name);
    const { store, id } = this.#ledger;
    const done = (): void => {
      this.#errands.delete(name);
      this.soon(false);
    };
    spawnErrand(store, id, name, { runtimeDir: this.#runtimeDir, env: process.env }).on("close", (status) =>
      setTimeout(done, status === 0 ? 0 : FAILED_ERRAND_PAUSE_MS),
    );
  }
}
