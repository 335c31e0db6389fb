import { type FSWatcher, watch, writeFileSync } from "node:fs";

/** Covers a ring lost to a full disk or to the kernel's limit on file watches. */
const SAFETY_CHECK_MS = 1000;

/** A file that is written to wake other processes. It carries no data: they look in the store. */
export class Doorbell {
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  ring(): void {
    try {
      writeFileSync(this.path, "\n", { flag: "r+" });
    } catch {
      // Without the file, nobody has ever listened.
    }
  }

  /** Calls `listener` on each ring, and now and then without one, until the returned function is called. */
  listen(listener: () => void, safetyCheckMs: number = SAFETY_CHECK_MS): () => void {
    let watcher: FSWatcher | undefined;
    try {
      writeFileSync(this.path, "", { flag: "a", mode: 0o600 });
      watcher = watch(this.path, listener).on("error", () => watcher?.close());
    } catch {
      // The safety check stands in.
    }
    const timer = setInterval(listener, watcher ? safetyCheckMs : SAFETY_CHECK_MS / 4);
    return () => {
      clearInterval(timer);
      watcher?.close();
    };
  }

  /** Yields at once, then whenever it has rung since the last time, and a last time when `signal` aborts. */
  async *rings(signal?: AbortSignal): AsyncGenerator<void> {
    let next = Promise.withResolvers<void>();
    const wake = (): void => next.resolve();
    const stop = this.listen(wake);
    signal?.addEventListener("abort", wake);
    try {
      yield;
      while (!signal?.aborted) {
        await next.promise;
        next = Promise.withResolvers();
        yield;
      }
    } finally {
      stop();
      signal?.removeEventListener("abort", wake);
    }
  }

  /** Resolves with the first result of `check` that is not undefined; with undefined if `signal` aborts first. */
  async until<T>(check: () => T | undefined, signal?: AbortSignal): Promise<T | undefined> {
    for await (const _ of this.rings(signal)) {
      const result = check();
      if (result !== undefined) return result;
    }
    return undefined;
  }
}
