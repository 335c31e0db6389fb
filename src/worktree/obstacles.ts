import { lstatSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import type { Git } from "./git.ts";
import { parentsOf } from "./paths.ts";

export interface Obstacles {
  /** Changed, untracked or ignored files that the move would overwrite or delete. */
  blocked: string[];
  /** Files that already are what the move would make them, as after a move that was cut short. */
  ahead: string[];
}

/** What stands in the way of moving a checkout from one commit or tree to another. */
export async function obstaclesIn(checkout: Git, from: string, to: string): Promise<Obstacles> {
  const [raw, status] = await Promise.all([
    checkout.list(["diff-tree", "-r", "-z", "--no-renames", from, to]),
    checkout.list(["status", "--porcelain", "-z", "--untracked-files=no", "--no-renames", "--ignore-submodules=all"]),
  ]);
  const moves = new Map<string, { mode: string; blob: string; kind: string }>();
  for (let index = 0; index < raw.length; index += 2) {
    const [, mode = "", , blob = "", kind = ""] = raw[index]?.split(" ") ?? [];
    moves.set(raw[index + 1] ?? "", { mode, blob, kind });
  }
  const dirty = new Map(status.map((entry) => [entry.slice(3), entry.slice(0, 2)]));
  const statOf = (path: string) => lstatSync(join(checkout.folder, path), { throwIfNoEntry: false });

  const inTheWay = new Set([...dirty.keys()].filter((path) => moves.has(path)));
  for (const [path, { kind, mode }] of moves) {
    if (kind !== "A") continue;
    // The first part of the path that is not a folder must be free, or be a tracked file that the move deletes.
    const spot = parentsOf(path).find((dir) => !statOf(dir)?.isDirectory()) ?? path;
    const stat = statOf(spot);
    const found = !stat?.isDirectory()
      ? stat
        ? [spot]
        : []
      : mode === "160000"
        ? []
        : filesUnder(checkout.folder, spot);
    for (const file of found) if (moves.get(file)?.kind !== "D") inTheWay.add(file);
  }

  // A file that is both staged and edited again holds a second version, which taking it as it is would lose.
  const single = [...inTheWay].filter((path) => moves.has(path) && !/^\S\S$/.test(dirty.get(path) ?? ""));
  const gone = single.filter(
    (path) => moves.get(path)?.kind === "D" && / D|D /.test(dirty.get(path) ?? "") && !statOf(path),
  );
  const plain = single.filter((path) => statOf(path)?.isFile() && !/^"|[\r\n]/.test(path));
  const input = plain.map((path) => `${path}\n`).join("");
  const blobs = input ? await checkout.list(["hash-object", "--stdin-paths"], { input }) : [];
  const ahead = new Set([...gone, ...plain.filter((path, index) => blobs[index] === moves.get(path)?.blob)]);
  return { blocked: [...inTheWay].filter((path) => !ahead.has(path)).sort(), ahead: [...ahead] };
}

function filesUnder(top: string, folder: string): string[] {
  return readdirSync(join(top, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(top, join(entry.parentPath, entry.name)));
}
