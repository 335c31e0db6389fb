import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Environment } from "../../core/session.ts";

const SLUG_LENGTH = 200;

export function configDir(env: Environment, cwd = "."): string {
  return resolve(cwd, env.CLAUDE_CONFIG_DIR || join(env.HOME ?? homedir(), ".claude"));
}

/** Where the conversations begun in `cwd`, a real path, are kept. */
export function projectDir(config: string, cwd: string): string {
  const path = cwd.normalize("NFC");
  const slug = path.replace(/[^A-Za-z0-9]/g, "-");
  if (slug.length <= SLUG_LENGTH) return join(config, "projects", slug);
  const hash = path.split("").reduce((sum, unit) => (sum * 31 + unit.charCodeAt(0)) | 0, 0);
  return join(config, "projects", `${slug.slice(0, SLUG_LENGTH)}-${Math.abs(hash).toString(36)}`);
}

export function projectDirs(config: string): string[] {
  return pathsIn(join(config, "projects"));
}

/** A conversation stays under the folder it began in, wherever it is resumed. */
export function findTranscript(config: string, conversationId: string): string | undefined {
  return projectDirs(config)
    .map((dir) => join(dir, `${conversationId}.jsonl`))
    .find((path) => existsSync(path));
}

/** Tells a fork's driver that its conversation has a history, though no transcript yet. */
export function forkMarker(sessionDir: string, conversationId: string | null): string {
  return join(sessionDir, `fork-${conversationId}`);
}

export function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}

/** Empty for a folder that is not there (yet). */
export function pathsIn(dir: string, recursive = false): string[] {
  try {
    return readdirSync(dir, { recursive, encoding: "utf8" }).map((name) => join(dir, name));
  } catch {
    return [];
  }
}

/** Undefined for a file that is missing, or caught in the middle of a write. */
export function readJson<Content>(path: string): Content | undefined {
  try {
    return JSON.parse(readFileSync(path, "utf8")) ?? undefined;
  } catch {
    return undefined;
  }
}
