import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Environment } from "../core/session.ts";

let scope: string[] | undefined;

/** Whether this process belongs to a systemd service, which ends all its processes when it stops. */
export function insideService(): boolean {
  // launchd ends only a job's process group, which a detached child has left.
  return process.platform === "linux" && /\.service$/m.test(readFileSync("/proc/self/cgroup", "utf8"));
}

/** Wraps a command so that it outlives the service that starts it, where systemd lets us. */
export function outsideService(argv: string[], env: Environment): string[] {
  scope ??= insideService() ? workingScope(env) : [];
  return [...scope, ...argv];
}

function workingScope(env: Environment): string[] {
  const works = (flags: string[]): boolean =>
    spawnSync("systemd-run", [...flags, "true"], { env, stdio: "ignore", timeout: 5000 }).status === 0;
  const flags = ["--user", "--system"]
    .map((manager) => [manager, "--scope", "--quiet", "--collect", "--no-ask-password", "--"])
    .find(works);
  return flags ? ["systemd-run", ...flags] : [];
}
