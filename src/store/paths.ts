import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import envPaths from "env-paths";
import type { Environment } from "../core/session.ts";

export function stateDirOf(env: Environment): string {
  return resolve(env.PANEWARD_STATE_DIR || envPaths("paneward", { suffix: "" }).data);
}

export function configFileOf(env: Environment): string {
  return resolve(env.PANEWARD_CONFIG || join(envPaths("paneward", { suffix: "" }).config, "config.json"));
}

/** Makes a folder that only its owner can enter, and returns its path. */
export function privateDir(...parts: string[]): string {
  const path = join(...parts);
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}
