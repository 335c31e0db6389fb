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

  /** Resolves with the first result of `check` that is not undefined; with undefined if `signal` aborts first. */
  async until<T>(check: () => T | undefined, signal?: AbortSignal): Promise<T | undefined> {
    let wake = (): void => {};
    const onWake = (): void => wake();
    const stop = this.listen(onWake);
    signal?.addEventListener("abort", onWake);
    try {
      for (;;) {
        const result = check();
        if (result !== undefined || signal?.aborted) return result;
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    } finally {
      stop();
      signal?.removeEventListener("abort", onWake);
    }
  }
}
