import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Environment } from "../core/session.ts";
import { LONGEST_TIMER_MS } from "../core/time.ts";
import { Excerpt } from "./excerpt.ts";
import { unlessGone } from "./inspect.ts";

const INHERITED = /^(PATH|HOME|USER|LOGNAME|SHELL|TMPDIR|TZ|LANG|LC_\w+|XDG_\w+_HOME)$/;
const GRACE_MS = 2000;

/**
 * Leaves a guard in the process group, which ends the group when descriptor 3 closes. So nothing outlives
 * this process, even if it is killed. The guard is detached, or a command that waits for its children would hang.
 */
const GUARDED = `( (trap '' TERM; read _ <&3; kill -KILL 0) >/dev/null 2>&1 & ); exec "$@" 2>&1 3<&-`;

export interface BoundedRun {
  cwd: string;
  /** Only PATH, HOME, the locale and the like are taken from it. */
  env: Environment;
  /** Added as they are. */
  extraEnv?: Record<string, string>;
  timeoutMs: number;
  /** Ends the command, and the run rejects. */
  signal?: AbortSignal;
  /** Given the latest whole line, each time output arrives. */
  progress?(line: string): void;
}

export interface BoundedResult {
  ok: boolean;
  /** Such as `exited with 1` or `timed out`. */
  ending: string;
  /** Both streams in order, without colour or secrets, and with the middle cut out of a long one. */
  output: string;
  durationMs: number;
}

/** Runs someone else's command, with no input, so that it cannot see secrets, hang, flood or leave processes behind. */
export async function runBounded(argv: string[], run: BoundedRun): Promise<BoundedResult> {
  run.signal?.throwIfAborted();
  const startedAt = Date.now();
  const inherited = Object.entries(run.env).filter(([name]) => INHERITED.test(name));
  const child = spawn("/bin/sh", ["-c", GUARDED, "sh", ...argv], {
    cwd: run.cwd,
    env: { ...Object.fromEntries(inherited), TERM: "dumb", NO_COLOR: "1", ...run.extraEnv },
    stdio: ["ignore", "pipe", "ignore", "pipe"],
    detached: true,
  });
  const output = new Excerpt();
  child.stdout?.setEncoding("utf8").on("data", (chunk: string) => {
    output.add(chunk);
    const line = run.progress && chunk.includes("\n") && output.lastLine();
    if (line) run.progress?.(line);
  });
  const closed = new Promise((resolve) => child.once("close", resolve));
  const exited = once(child, "exit");
  const signalGroup = (signal: NodeJS.Signals): void => {
    unlessGone(() => child.pid && process.kill(-child.pid, signal));
  };

  let killer: NodeJS.Timeout | undefined;
  const stop = (): void => {
    signalGroup("SIGTERM");
    killer ??= setTimeout(signalGroup, GRACE_MS, "SIGKILL");
  };
  const limit = setTimeout(stop, Math.min(run.timeoutMs, LONGEST_TIMER_MS));
  run.signal?.addEventListener("abort", stop);
  const [code, signal] = await exited
    .catch((error: Error) => {
      throw new Error(`Could not run a command in ${run.cwd}: ${error.message}`);
    })
    .finally(() => {
      clearTimeout(limit);
      clearTimeout(killer);
      run.signal?.removeEventListener("abort", stop);
      signalGroup("SIGKILL");
    });
  // A daemon that left the group may hold the pipe open for good.
  await Promise.race([closed, sleep(GRACE_MS, undefined, { ref: false })]);
  for (const stream of child.stdio) stream?.destroy();
  run.signal?.throwIfAborted();

  return {
    ok: code === 0 && !killer,
    ending: killer ? "timed out" : signal ? `was killed by ${signal}` : `exited with ${code}`,
    output: output.text(),
    durationMs: Date.now() - startedAt,
  };
}
