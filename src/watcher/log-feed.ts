import { setImmediate as breathe } from "node:timers/promises";
import type { Driver, Fact } from "../core/harness.ts";
import { complain } from "./complain.ts";
import type { Courier } from "./courier.ts";
import { FileWatch } from "./file-watch.ts";
import type { Ledger } from "./ledger.ts";
import { recordFacts } from "./record.ts";

/** Carries what the harness logs into the store. */
export class LogFeed {
  readonly #ledger: Ledger;
  readonly #driver: Driver;
  readonly #courier: Courier;
  readonly #files: FileWatch;
  /** Read and not stored yet: the store is failing, or an answer is to be journalled ahead of its effects. */
  #unsaved: Fact[] = [];
  #failing = false;

  constructor(ledger: Ledger, driver: Driver, courier: Courier, onChange: () => void) {
    this.#ledger = ledger;
    this.#driver = driver;
    this.#courier = courier;
    this.#files = new FileWatch(onChange);
  }

  /** Reads one bounded piece. Returns whether there is more. */
  step(): boolean {
    this.save();
    const { facts, more } = this.#read();
    this.#unsaved = this.#unsaved.concat(facts);
    if (this.#courier.job?.answering) this.#courier.job.typist.logged.push(...facts);
    else this.save();
    return this.rewatch() || more;
  }

  async drain(): Promise<void> {
    while (this.step()) await breathe();
  }

  /** Returns whether the driver has named a file that it has not read yet. */
  rewatch(): boolean {
    return !this.#failing && this.#files.cover(this.#driver.watchedPaths());
  }

  save(): void {
    const ledger = this.#ledger;
    const { job, justAnswered } = this.#courier;
    if (job?.answering) return;
    if (this.#unsaved.length > 0) {
      const heard = ledger.commit(() => {
        ledger.remember({ cursor: this.#driver.cursor() });
        return recordFacts(ledger, this.#unsaved, job?.request ?? justAnswered);
      });
      this.#unsaved = [];
      this.#courier.hear(heard);
    }
    this.#courier.justAnswered = null;
  }

  /** A log that cannot be read must not keep the session from being seen, answered or stopped. */
  #read(): ReturnType<Driver["read"]> {
    const wasFailing = this.#failing;
    try {
      this.#failing = false;
      return this.#driver.read();
    } catch (error) {
      this.#failing = true;
      complain(error);
      const text = `The agent's log cannot be read: ${(error as Error).message}`;
      return { facts: wasFailing ? [] : [{ type: "notice", level: "warning", text }], more: false };
    }
  }
}
