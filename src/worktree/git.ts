import { execa } from "execa";
import { PanewardError } from "../core/errors.ts";
import { type Environment, REPOSITORY_VARIABLES } from "../core/session.ts";
import { fullDiskAdvice } from "../system/disk.ts";

/** Settings of the user's that change what a command prints or reaches. */
const PLAIN_CONFIG = ["core.quotePath=false", "color.ui=never", "log.showSignature=false", "submodule.recurse=false"];

export const SUBMODULE_MODE = "160000";
export const NETWORK_TIMEOUT_MS = 120_000;

export interface GitOptions {
  input?: string;
  env?: Environment;
  /** `key=value` settings for this command alone. */
  config?: string[];
  timeout?: number;
  /** Output past this many characters is dropped. */
  limit?: number;
}

export interface Outcome {
  ok: boolean;
  exitCode: number | undefined;
  stdout: string;
  /** What it said on failing. */
  complaint: string;
}

/**
 * Runs git or gh with no terminal, so that neither can wait for a password. Each gets a session of its own:
 * killing paneward, or pressing Ctrl-C, never stops git halfway through writing somebody's files.
 */
export async function runProgram(
  program: string,
  args: string[],
  { cwd, env, input = "", timeout, limit }: GitOptions & { cwd: string; env: Environment },
): Promise<Outcome & { missing: boolean }> {
  const result = await execa(program, args, {
    cwd,
    env,
    extendEnv: false,
    input,
    timeout,
    ...(limit && { maxBuffer: { stdout: limit } }),
    detached: true,
    reject: false,
    stripFinalNewline: false,
  });
  const stdout = result.stdout ?? "";
  return {
    ok: !result.failed || (limit !== undefined && result.isMaxBuffer),
    exitCode: result.exitCode,
    stdout,
    complaint: result.timedOut ? "It timed out." : lastLines(result.stderr || stdout || result.shortMessage || ""),
    missing: result.code === "ENOENT",
  };
}

function lastLines(text: string): string {
  return text.trim().split("\n").slice(-40).join("\n").slice(-4000);
}

/** git, in one folder. */
export class Git {
  readonly folder: string;
  readonly env: Environment;

  constructor(folder: string, env: Environment) {
    this.folder = folder;
    this.env = {
      ...Object.fromEntries(Object.entries(env).filter(([name]) => !REPOSITORY_VARIABLES.test(name))),
      GIT_TERMINAL_PROMPT: "0",
      // Looking must never hold a lock that the user's or the agent's own git could run into.
      GIT_OPTIONAL_LOCKS: "0",
      // Messages in English, with the character set left alone for hooks.
      LANGUAGE: "en",
    };
  }

  at(folder: string): Git {
    return new Git(folder, this.env);
  }

  /** For commands whose failure is an answer. */
  async attempt(args: string[], { config = [], env, ...options }: GitOptions = {}): Promise<Outcome> {
    const settings = [...PLAIN_CONFIG, ...config].flatMap((setting) => ["-c", setting]);
    const outcome = await runProgram("git", ["-C", this.folder, ...settings, ...args], {
      ...options,
      cwd: "/",
      env: { ...this.env, ...env },
    });
    if (outcome.missing) throw new GitMissing("failed", "git is not installed.", "Install git 2.39 or newer.");
    return outcome;
  }

  /** The output, less its last line end. Throws if the command fails. */
  async run(args: string[], options?: GitOptions): Promise<string> {
    const { ok, stdout, complaint } = await this.attempt(args, options);
    if (ok) return stdout.replace(/\n$/, "");
    const message = `git ${args[0]} failed in ${this.folder}:\n${complaint}`;
    throw new PanewardError("failed", message, fullDiskAdvice(this.folder));
  }

  /** The output's entries: ended by NUL if `args` has `-z`, else its lines. */
  async list(args: string[], options?: GitOptions): Promise<string[]> {
    return (await this.run(args, options)).split(args.includes("-z") ? "\0" : "\n").filter(Boolean);
  }

  /** The output, or null if the command fails. */
  async ask(args: string[]): Promise<string | null> {
    const { ok, stdout } = await this.attempt(args);
    return ok ? stdout.trim() : null;
  }

  commitOf(revision: string): Promise<string | null> {
    return this.ask(["rev-parse", "--quiet", "--verify", `${revision}^{commit}`]);
  }

  treeOf(commit: string): Promise<string> {
    return this.run(["rev-parse", `${commit}^{tree}`]);
  }

  async isAncestor(ancestor: string, commit: string): Promise<boolean> {
    return ancestor === commit || (await this.attempt(["merge-base", "--is-ancestor", ancestor, commit])).ok;
  }

  /** The branch that is checked out here, or null on a detached HEAD. */
  async currentBranch(): Promise<string | null> {
    return (await this.ask(["symbolic-ref", "--quiet", "HEAD"]))?.replace("refs/heads/", "") ?? null;
  }

  /** Every path that differs between two trees or commits. A rename counts as both its paths. */
  pathsBetween(from: string, to: string, ...flags: string[]): Promise<string[]> {
    return this.list(["diff-tree", "-r", "-z", "--name-only", "--no-renames", ...flags, from, to, "--"]);
  }
}

export class GitMissing extends PanewardError {}

/** Paths as `-z --stdin` takes them. */
export function nulEnded(paths: string[]): string {
  return paths.map((path) => `${path}\0`).join("");
}
