import { chmod, copyFile, readdir, rm, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { PanewardError } from "../../../core/errors.ts";
import { DAY_MS } from "../../../core/time.ts";
import type { Store } from "../../../store/store.ts";

const KEEP_MS = 30 * DAY_MS;

/** The text with a path for each file. They are copied, since the host deletes its own when it sees fit. */
export async function withAttachments(store: Store, text: string, files: (string | undefined)[]): Promise<string> {
  const lines = await Promise.all(
    files.map(async (file = "") => {
      const copy = join(store.attachmentsDir(), basename(file));
      await copyFile(file, copy).catch(() => {
        throw new PanewardError(
          "failed",
          "OpenClaw has no copy of your file, so the message was not passed on.",
          "Send it again, or put the file where the agent can read it and send its path.",
        );
      });
      await chmod(copy, 0o600);
      return `Attached file: ${copy}`;
    }),
  );
  return [text, ...lines].filter(Boolean).join("\n");
}

export async function pruneAttachments(store: Store, now: number): Promise<void> {
  for (const name of await readdir(store.attachmentsDir())) {
    const path = join(store.attachmentsDir(), name);
    if (now - (await stat(path)).mtimeMs > KEEP_MS) await rm(path, { recursive: true });
  }
}
