import { createHash } from "node:crypto";
import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../../../core/session.ts";
import { fingerprint } from "../../../worktree/snapshot.ts";

const MAX_ENTRIES = 50_000;

/** An id that changes with a folder's content. Null where that cannot be told, which counts as a change. */
export async function folderState(folder: string, env: Environment): Promise<string | null> {
  try {
    return (await fingerprint(folder, env)) ?? listingHash(folder);
  } catch {
    return null;
  }
}

/** Outside git, the files' sizes and times stand for their content. */
function listingHash(root: string): string | null {
  const hash = createHash("sha256");
  const folders = [root];
  let entries = 0;
  for (const folder of folders) {
    for (const name of readdirSync(folder).sort()) {
      if (++entries > MAX_ENTRIES) return null;
      const path = join(folder, name);
      const stats = lstatSync(path);
      if (!stats.isDirectory()) hash.update(`${path}\0${stats.size}\0${stats.mtimeMs}\0`);
      else if (name !== "node_modules") folders.push(path);
    }
  }
  return hash.digest("hex");
}
