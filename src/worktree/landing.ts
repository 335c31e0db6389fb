import type { Git } from "./git.ts";

/** `released` work is on the base under other commits: it was rebased, squashed or cherry-picked. */
export type Landing = "merged" | "released" | "unlanded";

/** How many of the base's commits are tried as the one where a branch's content arrived. */
const MAX_CANDIDATES = 200;

/** Whether the commits up to `tip` have landed on any of `bases`. */
export async function landingOf(git: Git, tip: string, bases: string[]): Promise<Landing> {
  if (bases.includes(tip)) return "merged";
  let landing: Landing = "unlanded";
  for (const base of bases) {
    const counts = await git.run(["rev-list", "--left-right", "--count", `${base}...${tip}`]);
    const [behind, ahead] = counts.split("\t").map(Number);
    if (ahead === 0) return "merged";
    if (landing === "unlanded" && behind !== 0 && (await isReleased(git, tip, base))) landing = "released";
  }
  return landing;
}

/**
 * The base may have edited the same lines since, so its tip proves nothing. What counts is a commit in its
 * history that merging the branch would not have changed, or a twin there for each of the branch's commits.
 */
async function isReleased(git: Git, tip: string, base: string): Promise<boolean> {
  const diff = await git.attempt(["diff-tree", "-r", "-z", "--name-only", "--no-renames", "--merge-base", base, tip]);
  const files = new Set(diff.stdout.split("\0").filter(Boolean));
  if (!diff.ok || files.size === 0) return false;

  const untouched = new Set(files);
  const candidates: Commit[] = [];
  for (const commit of await commitsWithFiles(git, `${tip}..${base}`)) {
    const touched = commit.files.filter((file) => files.has(file));
    for (const file of touched) untouched.delete(file);
    if (touched.length > 0 && untouched.size === 0) candidates.push(commit);
  }
  if (candidates.length === 0) return false;
  return (await anyContains(git, candidates.slice(0, MAX_CANDIDATES), tip)) || everyCommitHasTwin(git, tip, base);
}

interface Commit {
  id: string;
  tree: string;
  files: string[];
}

/** Oldest first. */
async function commitsWithFiles(git: Git, range: string): Promise<Commit[]> {
  const flags = ["-z", "--reverse", "--topo-order", "--name-only", "--no-renames", "--diff-merges=first-parent"];
  // No path starts with a slash, so it marks where a commit begins.
  const log = await git.run(["log", ...flags, "--format=/%H %T", range, "--"]);
  return `\0${log}`
    .split("\0/")
    .slice(1)
    .map((entry) => {
      const [head = "", ...files] = entry.replace("\0\n", "\0").split("\0");
      const [id = "", tree = ""] = head.split(" ");
      return { id, tree, files };
    });
}

async function anyContains(git: Git, candidates: Commit[], tip: string): Promise<boolean> {
  const input = candidates.map(({ id }) => `${id} ${tip}\n`).join("");
  const { stdout } = await git.attempt(["merge-tree", "--stdin", "--name-only", "--no-messages"], { input });
  // Each result starts with 1 for a clean merge, then its tree.
  const results = stdout.split("\0\0");
  return candidates.some(({ tree }, index) => results[index] === `1\0${tree}`);
}

async function everyCommitHasTwin(git: Git, tip: string, base: string): Promise<boolean> {
  // `git cherry` pairs commits quickly but ignores white space, so its answer is checked to the byte.
  const marks = await git.list(["rev-list", "--cherry-mark", "--left-right", `${base}...${tip}`]);
  if (marks.some((mark) => mark.startsWith(">"))) return false;
  const twins = marks.filter((mark) => mark.startsWith("=")).map((mark) => `${mark.slice(1)}\n`);
  const patches = await git.run(["diff-tree", "--stdin", "--patch", "--binary"], { input: twins.join("") });
  const ids = (await git.list(["patch-id", "--verbatim"], { input: `${patches}\n` })).map((row) => row.split(" "));
  const own = new Set(await git.list(["rev-list", `${base}..${tip}`]));
  const onBase = new Set(ids.filter(([, commit = ""]) => !own.has(commit)).map(([patch]) => patch));
  return ids.every(([patch]) => onBase.has(patch));
}
