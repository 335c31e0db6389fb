import { PanewardError } from "../core/errors.ts";
import type { Fact, Reading, Typist } from "../core/harness.ts";
import type { Keyboard, Screen } from "../core/terminal.ts";
import type { Sight } from "./sight.ts";

const PATIENCE_MS = 15_000;

type Truthy<T> = NonNullable<Exclude<T, false>>;

export interface Desk {
  keyboard: Keyboard;
  sight(): Sight;
  saveCheckpoint(checkpoint: unknown): void;
  unsent?: string[];
  keepDraft?(draft: string | null): void;
}

/** The message that an answer with this checkpoint still owes. */
export function sequelIn(checkpoint: unknown): string | undefined {
  return (checkpoint as { thenSend?: string } | null)?.thenSend;
}

/** What a driver types with during one attempt at one request. */
export class PaneTypist implements Typist {
  readonly logged: Fact[];
  checkpoint: unknown;
  readonly #desk: Desk;
  readonly #waiters = new Set<() => void>();
  #abort: Error | null = null;

  constructor(desk: Desk, logged: Fact[] = [], checkpoint: unknown = null) {
    this.#desk = desk;
    this.logged = logged;
    this.checkpoint = checkpoint;
  }

  get screen(): Screen {
    return this.#desk.sight().screen;
  }

  get reading(): Reading {
    return this.#desk.sight().reading;
  }

  get unsent(): string[] {
    return this.#desk.unsent ?? [];
  }

  async press(...keys: string[]): Promise<void> {
    return this.#keyboard().press(...keys);
  }

  async pressIfShown(marker: string, ...keys: string[]): Promise<boolean> {
    return this.#keyboard().pressIfShown(marker, ...keys);
  }

  async paste(text: string): Promise<void> {
    return this.#keyboard().paste(text);
  }

  async pasteIfShown(marker: string, text: string): Promise<boolean> {
    return this.#keyboard().pasteIfShown(marker, text);
  }

  save(checkpoint: unknown): void {
    this.#desk.saveCheckpoint(checkpoint);
    this.checkpoint = checkpoint;
  }

  thenSend(text: string): void {
    this.save({ thenSend: text });
  }

  keepDraft(draft: string | null): void {
    this.#desk.keepDraft?.(draft);
  }

  async until<T>(what: string, check: () => T, timeoutMs: number = PATIENCE_MS): Promise<Truthy<T>> {
    const result = await this.within(timeoutMs, check);
    if (result === undefined) throw new PanewardError("timed_out", `Waited in vain for ${what}.`);
    return result;
  }

  async within<T>(timeoutMs: number, check: () => T): Promise<Truthy<T> | undefined> {
    let wake = (): void => {};
    let late = false;
    const waiter = (): void => wake();
    const timer = setTimeout(() => {
      late = true;
      wake();
    }, timeoutMs);
    this.#waiters.add(waiter);
    try {
      for (;;) {
        const result = check();
        if (result) return result as Truthy<T>;
        if (this.#abort) throw this.#abort;
        if (late) return undefined;
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    } finally {
      clearTimeout(timer);
      this.#waiters.delete(waiter);
    }
  }

  /** The screen or the log has changed. */
  notify(): void {
    for (const waiter of this.#waiters) waiter();
  }

  /** Makes every further wait and key fail. */
  abort(reason: string): void {
    this.#abort ??= new Error(reason);
    this.notify();
  }

  #keyboard(): Keyboard {
    if (this.#abort) throw this.#abort;
    return this.#desk.keyboard;
  }
}
