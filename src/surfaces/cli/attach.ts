import { spawnSync } from "node:child_process";
import { PanewardError } from "../../core/errors.ts";

/** Hands the terminal to tmux until the person detaches. */
export function attach([program = "tmux", ...args]: string[]): void {
  // tmux refuses to nest while TMUX is set, but the pane is on a server of its own, so nesting is safe.
  const { TMUX: _, TMUX_PANE: __, ...env } = process.env;
  const { status, error } = spawnSync(program, args, { stdio: "inherit", env });
  if (error) throw new PanewardError("failed", `tmux could not be started: ${error.message}`, "Run: acc doctor");
  process.exitCode = status === 0 ? 0 : 1;
}
