import { constants, existsSync, lstatSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { PanewardError } from "../core/errors.ts";
import type { Git } from "./git.ts";
import { newKeptFolder } from "./kept.ts";
import { keepWork } from "./recovery.ts";
import { readStamp } from "./stamp.ts";
import type { Survey } from "./survey.ts";
import { writtenSince } from "./unversioned.ts";
import { named } from "./wording.ts";

export interface Kept {
  /** Holds the commits and files that the base lacks. */
  ref?: string;
  /** Holds what git cannot: ignored files that were written in the worktree, and repositories inside it. */
  folder?: string;
  files: string[];
}

/** Why a worktree is not paneward's to remove at all. */
export function reasonToLeave({ foreign, path, record, overview, worktree }: Survey): string | null {
  if (foreign) return `${path} is no longer the worktree that paneward made`;
  if (record?.locked) return "it is locked (git worktree unlock)";
  const other = overview.checkouts.find((checkout) => checkout.branch === worktree.branch && checkout !== record);
  return other ? `its branch is checked out in ${other.path}` : null;
}

/** The work that only a discard may remove, in words. */
export async function workHeld(survey: Survey): Promise<string | null> {
  const unfinished = await survey.unfinished();
  if (unfinished) return `a ${unfinished} has stopped halfway in it`;
  if ((await survey.landing()) === "unlanded")
    return `it has commits that ${survey.worktree.base ?? "every branch"} lacks`;
  const { files, nested } = await survey.dirt();
  if (files.length + nested.length > 0) return `it has uncommitted or untracked files: ${named([...files, ...nested])}`;
  const { unpushed } = await survey.unversioned();
  return unpushed.length > 0 ? `it has commits in ${named(unpushed)} that were never pushed` : null;
}

/**
 * The one way that a worktree and its branch are ever removed. It goes by a survey taken just now, and first
 * keeps all that is not on the base. Without `discard`, it refuses a worktree that holds work.
 */
export async function removeWorktree(survey: Survey, { discard }: { discard: boolean }): Promise<Kept> {
  const { repo, checkout, record, worktree, overview } = survey;
  const reason = reasonToLeave(survey) ?? (discard ? null : await workHeld(survey));
  if (reason) throw new PanewardError("refused", `The worktree stays, because ${reason}.`);

  const ref = await keepWork(survey);
  const { submodules, ...aside } = checkout ? await setAside(survey, checkout) : { files: [], submodules: false };
  if (record) {
    // Unforced, git looks once more for files that came meanwhile. It cannot do so past submodules, exposed copies
    // or files that were never checked out.
    const force = discard || submodules || survey.unfilled || (await survey.dirt()).exposed.length > 0;
    await repo.run(["worktree", "remove", ...(force ? ["--force"] : []), record.path]);
  }
  const tip = overview.local(worktree.branch);
  if (tip) await repo.run(["update-ref", "-d", `refs/heads/${worktree.branch}`, tip]);
  return { ref, ...aside };
}

async function setAside(survey: Survey, checkout: Git): Promise<Omit<Kept, "ref"> & { submodules: boolean }> {
  const { worktree } = survey;
  const [{ exposed, nested }, { hidden, submodules, unpushed }] = await Promise.all([
    survey.dirt(),
    survey.unversioned(),
  ]);
  const readyAt = readStamp(worktree.gitDir)?.readyAt ?? 0;
  const written = [...hidden, ...exposed.filter((path) => existsSync(join(checkout.folder, path)))].flatMap((path) =>
    writtenSince(checkout.folder, path, readyAt, worktree.source),
  );
  const repositories = [...nested, ...unpushed];
  const files = [...new Set([...repositories, ...written])];
  const modules = join(worktree.gitDir, "modules");
  const hasSubmodules = submodules.length > 0 || existsSync(modules);
  if (files.length === 0) return { files, submodules: hasSubmodules };

  const folder = await newKeptFolder(survey.repo, worktree.branch);
  const options = {
    recursive: true,
    verbatimSymlinks: true,
    preserveTimestamps: true,
    mode: constants.COPYFILE_FICLONE,
    filter: holdsData,
  };
  for (const file of files) await cp(join(checkout.folder, file), join(folder, file), options);
  // A submodule's commits are not in its folder but in the worktree's part of git's, which goes with the worktree.
  if (repositories.length > 0 && existsSync(modules)) await cp(modules, join(folder, ".git-modules"), options);
  return { folder, files, submodules: hasSubmodules };
}

/** A pipe or a socket, such as git's own file monitor leaves, cannot be copied. */
function holdsData(path: string): boolean {
  const stat = lstatSync(path);
  return !stat.isFIFO() && !stat.isSocket();
}
