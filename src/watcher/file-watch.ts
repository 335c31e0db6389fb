import { type FSWatcher, statSync, watch } from "node:fs";
import { basename, dirname } from "node:path";

/** Stands in where the kernel's limit on file watches has been reached. */
const POLL_MS = 250;

/** Watches paths that may not exist yet, and may be replaced. */
export class FileWatch {
  readonly #onChange: () => void;
  readonly #stops = new Map<string, () => void>();

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Returns whether a watch was added: a change just before it would have gone unseen. */
  cover(paths: string[]): boolean {
    const wanted = new Map(paths.map(nearestExisting).map((target) => [target.key, target]));
    for (const key of this.#stops.keys()) if (!wanted.has(key)) this.#drop(key);
    const added = [...wanted.values()].filter(({ key }) => !this.#stops.has(key));
    for (const target of added) this.#stops.set(target.key, this.#watch(target));
    return added.length > 0;
  }

  #watch({ key, path, awaited }: Target): () => void {
    try {
      const watcher: FSWatcher = watch(path, (kind, name) => {
        // A new file may get the inode of the one that was removed.
        if (kind === "rename" && name === basename(path)) this.#drop(key);
        else if (awaited && name !== awaited) return;
        this.#onChange();
      }).on("error", () => this.#drop(key));
      return () => watcher.close();
    } catch {
      const timer = setInterval(this.#onChange, POLL_MS);
      return () => clearInterval(timer);
    }
  }

  #drop(key: string): void {
    this.#stops.get(key)?.();
    this.#stops.delete(key);
  }
}

interface Target {
  key: string;
  path: string;
  /** The entry of `path` that leads to what is wanted, and is not there yet. */
  awaited?: string;
}

function nearestExisting(wanted: string): Target {
  let path = wanted;
  let awaited: string | undefined;
  for (;;) {
    const inode = statSync(path, { throwIfNoEntry: false })?.ino;
    if (inode !== undefined) return { key: `${inode} ${path} ${awaited}`, path, awaited };
    awaited = basename(path);
    path = dirname(path);
  }
}
