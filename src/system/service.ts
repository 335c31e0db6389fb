import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { userInfo } from "node:os";
import type { Environment } from "../core/session.ts";
import { unlessGone } from "./inspect.ts";

const IN_A_SCOPE = ["--scope", "--quiet", "--collect", "--no-ask-password", "--"];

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
  const wrappers = [
    [...wayToUserManager(env), "systemd-run", "--user", ...IN_A_SCOPE],
    ["systemd-run", "--system", ...IN_A_SCOPE],
  ];
  const works = ([file = "", ...args]: string[]): boolean =>
    spawnSync(file, [...args, "true"], { env, stdio: "ignore", timeout: 5000 }).status === 0;
  return wrappers.find(works) ?? [];
}

/**
 * A system service with `User=` is not told where that user's manager is. Only one that lingers is of use: any
 * other ends at logout, and would take the sessions with it.
 */
function wayToUserManager(env: Environment): string[] {
  const user = env.XDG_RUNTIME_DIR ? undefined : unlessGone(userInfo);
  return user && existsSync(`/var/lib/systemd/linger/${user.username}`)
    ? ["env", `XDG_RUNTIME_DIR=/run/user/${user.uid}`]
    : [];
}
