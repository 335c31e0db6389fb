import { readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { type Git, SUBMODULE_MODE } from "./git.ts";
import { parentsOf, statOf } from "./paths.ts";

export interface Obstacles {
  /** Changed, untracked or ignored files that the move would overwrite or delete. */
  blocked: string[];
  /** Files that already are what the move would make them, as after a move that was cut short. */
  ahead: string[];
}

/** What stands in the way of moving a checkout from one commit or tree to another. */
export async function obstaclesIn(checkout: Git, from: string, to: string): Promise<Obstacles> {
  const [steps, status] = await Promise.all([
    stepsBetween(checkout, from, to),
    checkout.list(["status", "--porcelain", "-z", "--untracked-files=no", "--no-renames", "--ignore-submodules=all"]),
  ]);
  const dirty = new Map(status.map((entry) => [entry.slice(3), entry.slice(0, 2)]));
  const inTheWay = new Set([
    ...[...dirty.keys()].filter((path) => steps.has(path)),
    ...squatters(checkout.folder, steps),
  ]);

  // A file that is both staged and edited again holds a second version, which taking it as it is would lose.
  const single = [...inTheWay].filter((path) => steps.has(path) && !/^\S\S$/.test(dirty.get(path) ?? ""));
  const gone = single.filter((path) => steps.get(path)?.kind === "D" && !statOf(checkout.folder, path));
  const plain = single.filter((path) => statOf(checkout.folder, path)?.isFile() && !/^"|[\r\n]/.test(path));
  const input = plain.map((path) => `${path}\n`).join("");
  const blobs = input ? await checkout.list(["hash-object", "--stdin-paths"], { input }) : [];
  const ahead = new Set([...gone, ...plain.filter((path, index) => blobs[index] === steps.get(path)?.blob)]);
  return { blocked: [...inTheWay].filter((path) => !ahead.has(path)).sort(), ahead: [...ahead] };
}

/** What becomes of one path: `kind` is git's letter, such as A for added and D for deleted. */
type Steps = Map<string, { mode: string; blob: string; kind: string }>;

async function stepsBetween(git: Git, from: string, to: string): Promise<Steps> {
  const raw = await git.list(["diff-tree", "-r", "-z", "--no-renames", from, to, "--"]);
  const steps: Steps = new Map();
  for (let index = 0; index < raw.length; index += 2) {
    const [, mode = "", , blob = "", kind = ""] = raw[index]?.split(" ") ?? [];
    steps.set(raw[index + 1] ?? "", { mode, blob, kind });
  }
  return steps;
}

/** The files that stand where new ones are to go, but for tracked ones that the move deletes. */
function squatters(top: string, steps: Steps): string[] {
  const deleted = new Map(
    [...steps].filter(([, { kind }]) => kind === "D").map(([path]) => [path.toLowerCase(), path]),
  );
  // Where letter case does not count, a file that is renamed only in case stands in its own way.
  const isDeleted = (path: string): boolean => {
    const twin = deleted.get(path.toLowerCase());
    return twin !== undefined && statOf(top, twin)?.ino === statOf(top, path)?.ino;
  };
  return [...steps]
    .filter(([, { kind }]) => kind === "A")
    .flatMap(([path, { mode }]) => {
      const spot = parentsOf(path).find((folder) => !statOf(top, folder)?.isDirectory()) ?? path;
      const stat = statOf(top, spot);
      if (stat?.isDirectory()) return mode === SUBMODULE_MODE ? [] : filesUnder(top, spot);
      return stat ? [spot] : [];
    })
    .filter((path) => !isDeleted(path));
}

function filesUnder(top: string, folder: string): string[] {
  return readdirSync(join(top, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(top, join(entry.parentPath, entry.name)));
}
