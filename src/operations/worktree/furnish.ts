import { existsSync } from "node:fs";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { formatDuration } from "../../core/duration.ts";
import { PanewardError } from "../../core/errors.ts";
import { runBounded } from "../../system/bounded-run.ts";
import type { Git } from "../../worktree/git.ts";
import { copyFiles, INCLUDE_FILE, includedFiles } from "../../worktree/include.ts";
import { populate, SETUP_SCRIPT, setupScriptAt } from "../../worktree/provision.ts";
import { writeStamp } from "../../worktree/stamp.ts";
import { named } from "../../worktree/wording.ts";
import type { Context } from "../operation.ts";

export interface Site {
  checkout: Git;
  gitDir: string;
  /** For the stamp. */
  branch: string;
  /** The checkout that ignored files come from. */
  source: string;
  /** The commit whose set-up script runs. */
  base: string;
}

/** Fills a newly registered checkout: its files, the ignored ones that it should have, and its set-up. Returns notes. */
export async function furnish(context: Context, site: Site): Promise<string[]> {
  const { checkout, gitDir, branch, source, base } = site;
  const hookComplaint = await populate(checkout);
  const [included, script] = await Promise.all([includedFiles(checkout.at(source)), setupScriptAt(checkout, base)]);
  const stamp = (copied: string[]): void => writeStamp(gitDir, { branch, copied, readyAt: Date.now() });
  stamp(included ?? []);
  const copied = await copyFiles(included ?? [], source, checkout.folder);

  const notes = hookComplaint === null ? [] : [`The repository's post-checkout hook failed: ${hookComplaint}`];
  if (copied.length > 0) notes.push(`Copied from ${INCLUDE_FILE}: ${named(copied)}`);
  else if (included) notes.push(`${INCLUDE_FILE} names no file that git ignores, so nothing was copied.`);
  if (script?.executable) {
    await runSetup(context, site, script.text);
    copied.push(...(await checkout.list(["ls-files", "-z", "--others", "--exclude-standard"])));
    const altered = await checkout.list(["ls-files", "-z", "--modified"]);
    if (altered.length > 0)
      notes.push(`${SETUP_SCRIPT} changed ${named(altered)}, which will count as the agent's work.`);
  } else if (script || existsSync(join(source, SETUP_SCRIPT))) {
    notes.push(`${SETUP_SCRIPT} was not run: the base branch does not have it committed as an executable file.`);
  }
  stamp(copied);
  return notes;
}

async function runSetup({ caller, settings, signal, progress }: Context, site: Site, committed: string): Promise<void> {
  const { folder } = site.checkout;
  const script = join(folder, SETUP_SCRIPT);
  const text = `${committed.replace(/^\ufeff/, "").replaceAll("\r\n", "\n")}\n`;
  // Where the checkout has another version, the base's runs from beside it, since scripts find files by their own path.
  const standIn = existsSync(script) && (await readFile(script, "utf8")) === text ? null : `${script}.${process.pid}`;
  if (standIn) {
    await mkdir(dirname(standIn), { recursive: true });
    await writeFile(standIn, text, { mode: 0o700, flag: "wx" });
  }
  progress(`Running ${SETUP_SCRIPT}`);
  const timeoutMs = settings.worktreeSetupTimeoutSec * 1000;
  const { ok, ending, output } = await runBounded([standIn ?? script], {
    cwd: folder,
    env: caller.env,
    extraEnv: { OPENCLAW_SOURCE_TREE_PATH: site.source, OPENCLAW_WORKTREE_PATH: folder },
    timeoutMs,
    signal,
    progress,
  }).finally(() => standIn && rm(standIn, { force: true }));
  if (ok) return;
  const late = ending === "timed out";
  throw new PanewardError(
    late ? "timed_out" : "failed",
    `${SETUP_SCRIPT} ${ending}${late ? ` after ${formatDuration(timeoutMs)}` : ""}${output ? `:\n${output}` : "."}`,
    late
      ? "Make it quicker, or raise the setting worktreeSetupTimeoutSec."
      : "Fix it and commit it on the base branch.",
  );
}
