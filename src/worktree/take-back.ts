import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { type Git, nulEnded } from "./git.ts";
import { obstaclesIn } from "./obstacles.ts";
import { statOf } from "./paths.ts";

/**
 * Puts a checkout back as it was before a fast-forward that failed. Git writes the files, then the index, then the
 * branch, and undoes nothing when a full disk, a filter or a hook stops it. Before it began, no file of the move
 * differed from `from`, but for those in `spared`. Returns the files that could not be put back.
 */
export async function takeBack(checkout: Git, from: string, to: string, spared: string[]): Promise<string[]> {
  if (await indexHas(checkout, from, to)) {
    // With a spared file among them they all stay, whole and staged, and are no obstacle to the next merge.
    if (spared.length === 0) await checkout.attempt(["read-tree", "-m", "-u", to, from]);
    return [];
  }
  const written = await writtenByGit(checkout, from, to, new Set(spared));
  if (written.length === 0) return [];
  // Removing them first makes room on a full disk.
  for (const path of written) if (statOf(checkout.folder, path)?.isFile()) await rm(join(checkout.folder, path));
  const added = new Set(await checkout.pathsBetween(from, to, "--diff-filter=A"));
  const tracked = written.filter((path) => !added.has(path));
  const { ok } = await checkout.attempt(["checkout-index", "--force", "-z", "--stdin"], { input: nulEnded(tracked) });
  return ok ? [] : tracked;
}

async function indexHas(checkout: Git, from: string, to: string): Promise<boolean> {
  const differing = new Set(await checkout.list(["diff-index", "--cached", "-z", "--name-only", to, "--"]));
  return (await checkout.pathsBetween(from, to)).every((path) => !differing.has(path));
}

/** The files that are gone, or hold all or the start of what `to` has. Anything else is somebody's edit. */
async function writtenByGit(checkout: Git, from: string, to: string, spared: Set<string>): Promise<string[]> {
  const { blocked, ahead } = await obstaclesIn(checkout, from, to);
  const cutOff: string[] = [];
  for (const path of blocked) if (await isCutOff(checkout, to, path)) cutOff.push(path);
  return [...ahead, ...cutOff].filter((path) => !spared.has(path));
}

async function isCutOff(checkout: Git, to: string, path: string): Promise<boolean> {
  const stat = statOf(checkout.folder, path);
  if (!stat?.isFile()) return !stat;
  if (stat.size === 0) return true;
  const whole = await checkout.attempt(["cat-file", "--filters", `${to}:${path}`], { limit: stat.size });
  // The cut may have split the last character.
  const start = (await readFile(join(checkout.folder, path), "utf8")).replace(/\ufffd+$/, "");
  return whole.ok && whole.stdout.startsWith(start);
}
