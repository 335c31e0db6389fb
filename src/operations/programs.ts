import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import { PanewardError } from "../core/errors.ts";
import type { Capability, Harness } from "../core/harness.ts";
import type { Environment } from "../core/session.ts";
import { didYouMean } from "../core/suggest.ts";
import { loadHarness, loadHarnesses } from "../harness/registry.ts";
import type { Context } from "./operation.ts";

const VERSION_TIMEOUT_MS = 60_000;

/** A harness's program, as installed here. */
export interface Program {
  executable: string;
  arguments: string[];
}

export async function harnessNamed({ settings }: Context, name: string): Promise<Harness> {
  const harness = (await loadHarness(name, settings)) ?? (await loadHarness(name.trim().toLowerCase(), settings));
  if (harness) return harness;
  const ids = (await loadHarnesses(settings)).map(({ id }) => id);
  throw new PanewardError(
    "usage",
    `There is no harness "${name}".`,
    didYouMean(name, ids) ?? `Choose from ${ids.join(", ")}.`,
  );
}

export function assertCan(harness: Harness, capability: Capability): void {
  if (harness.capabilities.includes(capability)) return;
  throw new PanewardError(
    "refused",
    `${harness.title} has no support for "${capability}".`,
    "See what each can do: acc harnesses",
  );
}

export function findProgram({ settings }: Context, harness: Harness, env: Environment): Program | undefined {
  const [configured, ...args] = settings.harnesses[harness.id]?.command ?? [];
  const executable = (configured ? [configured] : harness.executables).map((name) => which(name, env)).find(Boolean);
  return executable ? { executable, arguments: args } : undefined;
}

/** Like `findProgram`, but refuses one that is missing or too old. */
export async function requireProgram(context: Context, harness: Harness, env: Environment): Promise<Program> {
  const program = findProgram(context, harness, env);
  if (!program) {
    const name = context.settings.harnesses[harness.id]?.command?.[0] ?? harness.executables[0];
    throw new PanewardError(
      "failed",
      `${harness.title} is not installed: ${name} is not on PATH.`,
      `Install it: ${harness.install}`,
    );
  }
  const { minimum } = harness.versions;
  const version = minimum ? await versionOf(context, program.executable, env) : null;
  if (minimum && version && isOlder(version, minimum)) {
    throw new PanewardError(
      "refused",
      `${harness.title} ${version} is too old: paneward needs ${minimum} or newer.`,
      `Upgrade it: ${harness.install}`,
    );
  }
  return program;
}

/** Asking takes some programs a second, so the answer is kept until the file changes. */
export async function versionOf({ store }: Context, executable: string, env: Environment): Promise<string | null> {
  const versions = store.records<{ stamp: string; version: string }>("version");
  const { ino, size, ctimeMs } = statSync(executable);
  const stamp = `${ino} ${size} ${ctimeMs}`;
  const known = versions.get(executable);
  if (known?.stamp === stamp) return known.version;
  const version = await askVersion(executable, "--version", env);
  if (version) versions.set(executable, { stamp, version });
  return version;
}

export async function askVersion(executable: string, flag: string, env: Environment): Promise<string | null> {
  const asking = promisify(execFile)(executable, [flag], { env, cwd: "/", timeout: VERSION_TIMEOUT_MS });
  asking.child.stdin?.end();
  const { stdout } = await asking.catch(() => ({ stdout: "" }));
  return /\d+\.\d+(\.\d+)?/.exec(stdout)?.[0] ?? null;
}

export function isOlder(version: string, than: string): boolean {
  const [own, other] = [version, than].map((text) => text.split(".").map(Number));
  return (other?.map((part, index) => (own?.[index] ?? 0) - part).find(Boolean) ?? 0) < 0;
}

/** Relative entries of PATH are skipped: they would run a program out of the project. */
export function which(name: string, env: Environment): string | undefined {
  const candidates = isAbsolute(name) ? [name] : (env.PATH ?? "").split(delimiter).map((dir) => join(dir, name));
  return candidates.filter(isAbsolute).find((path) => {
    try {
      accessSync(path, constants.X_OK);
      return statSync(path).isFile();
    } catch {
      return false;
    }
  });
}
