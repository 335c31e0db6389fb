import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { expandHome } from "../../core/home.ts";
import { maskText } from "../../core/secrets.ts";
import type { Environment } from "../../core/session.ts";
import type { FailedCheck } from "../../core/unattended.ts";
import { runBounded } from "../../system/bounded-run.ts";
import { findRepository } from "../../worktree/repository.ts";
import type { Context } from "../operation.ts";

/** The checks that the operator's settings demand of a session's `project`. */
export async function requiredChecks({ settings, caller }: Context, project: string): Promise<string[]> {
  const { repositories = [], defaultRequiredCommands = [] } = settings.goalVerificationPolicies;
  const own = await mainFolder(project, caller.env);
  const listed: string[][] = [];
  for (const { repository, requiredCommands } of repositories) {
    const folder = await mainFolder(expandHome(repository, caller.env), caller.env);
    if (folder === own) listed.push(requiredCommands);
  }
  return [...new Set(listed.length > 0 ? listed.flat() : defaultRequiredCommands)];
}

/** Runs shell commands in order, up to the first that fails. Null means that all passed. */
export async function runChecks(context: Context, commands: string[], folder: string): Promise<FailedCheck | null> {
  for (const command of commands) {
    context.progress(`Checking: ${maskText(command)}`);
    // Without pipefail, `npm test | tail` could never fail.
    const { ok, ending, output } = await runBounded(["bash", "--norc", "-o", "pipefail", "-c", command], {
      cwd: folder,
      env: context.caller.env,
      // Test runners take this to mean "run once, and ask nothing".
      extraEnv: { CI: "true" },
      timeoutMs: context.settings.checkTimeoutSec * 1000,
      signal: context.signal,
    });
    if (!ok) return { command: maskText(command), ending, output };
  }
  return null;
}

/** The folder that stands for `path`, whichever symbolic link or linked worktree it is reached through. */
async function mainFolder(path: string, env: Environment): Promise<string> {
  if (!existsSync(path)) return path;
  const real = await realpath(path);
  return (await findRepository(real, env))?.root ?? real;
}
