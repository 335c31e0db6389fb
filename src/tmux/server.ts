import { execFile } from "node:child_process";
import { hash } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { PanewardError } from "../core/errors.ts";
import type { Environment, Pane } from "../core/session.ts";
import { outsideService } from "../system/service.ts";
import { endOrphanedClients } from "./control.ts";
import { DEFAULT_SIZE, OWNER_OPTION } from "./pane.ts";
import { quote, withoutFormats } from "./syntax.ts";

/** A socket's path must fit `sun_path`: 104 bytes on macOS, 108 on Linux. */
const MAX_SOCKET_PATH = 100;
const ATTEMPTS = 8;
const RETRY_MS = 50;

const OPTIONS = [
  // The watcher reads a dead pane's last lines.
  "set -g remain-on-exit on",
  "set -g automatic-rename off",
  // The watcher pins the size of a window that is too small; a new terminal size gets a new chance.
  "set-hook -g client-attached 'set -w window-size latest'",
  "set-hook -g client-resized 'set -w window-size latest'",
  "set -g update-environment ''",
  "set -s escape-time 10",
  "set -g status-left '[#S] '",
  "set -g status-left-length 70",
  "set -g status-right 'Ctrl-b d leaves it running'",
];

export interface PaneSpec {
  /** The paneward session that owns it. */
  owner: string;
  name: string;
  title: string;
  cwd: string;
  argv: string[];
  env: Environment;
}

/**
 * Starts `argv` as the only process of a tmux server whose socket is in `dir`. No two panes share a server: tmux 3.3
 * to 3.6a crash if one of their sessions begins or ends while a control client is connecting.
 */
export async function createPane(dir: string, spec: PaneSpec): Promise<Pane> {
  const variables = Object.entries(spec.env).flatMap(([name, value]) =>
    value === undefined ? [] : [`-e ${quote(`${name}=${value}`)}`],
  );
  const target = quote(`=${spec.name}:`);
  const create = [
    `new-session -d -P -F '#{pane_id} #{pane_pid} #{socket_path}' -x ${DEFAULT_SIZE.width} -y ${DEFAULT_SIZE.height}`,
    `-s ${quote(spec.name)} -n ${quote(withoutFormats(spec.title))} -c ${quote(withoutFormats(spec.cwd))}`,
    ...variables,
    // Without TMUX, a tmux command that the agent runs cannot reach this server by accident.
    `-- /usr/bin/env -u TMUX -u TMUX_PANE ${spec.argv.map(quote).join(" ")}`,
    `; set -t ${target} ${OWNER_OPTION} ${quote(spec.owner)}`,
    // Unless a pane is piped, tmux drops the output that it has not read by the time the program exits.
    `; pipe-pane -t ${target} 'exec cat >/dev/null'`,
  ];
  const startedAt = Date.now();
  const output = await runScript(dir, spec.env, [...OPTIONS, create.join(" ")]);
  const [, id, pid, socket] = /^(%\d+) (\d+) (.+)$/m.exec(output) ?? [];
  if (!id || !socket) throw new PanewardError("failed", `tmux made no pane: ${output.trim()}`);
  // tmux 3.4 prints a `$` in the path with a backslash.
  return { socket: ownSocket(dir) ?? socket, id, pid: Number(pid), startedAt };
}

/** Ends a tmux session that a cut-off launch left behind, if there is one. */
export async function removeStrayPane(dir: string, name: string, env: Environment): Promise<void> {
  await runScript(dir, env, [`kill-session -t ${quote(`=${name}`)}`]).catch(() => {});
}

/** The script goes by standard input, which keeps secrets out of argv and has no size limit. */
async function runScript(dir: string, env: Environment, script: string[]): Promise<string> {
  const tmux = ["tmux", "-u", "-f", "/dev/null", ...socketFlags(dir), "start-server", ";", "source-file", "-"];
  const [file = "", ...args] = outsideService(tmux, env);
  // The pane inherits the server's environment, so the server gets no more than it needs to start.
  const { PATH, XDG_RUNTIME_DIR, DBUS_SESSION_BUS_ADDRESS, TMUX_TMPDIR } = env;
  const options = { cwd: "/", env: { PATH, XDG_RUNTIME_DIR, DBUS_SESSION_BUS_ADDRESS, TMUX_TMPDIR } };
  for (let attempt = 1; ; attempt++) {
    const { error, stdout, stderr } = await new Promise<{ error: Error | null; stdout: string; stderr: string }>(
      (resolve) => {
        const child = execFile(file, args, options, (error, stdout, stderr) => resolve({ error, stdout, stderr }));
        child.stdin?.on("error", () => {}).end(`${script.join("\n")}\n`);
      },
    );
    if (!error) return stdout;
    if ((error as NodeJS.ErrnoException).code === "ENOENT") {
      throw new PanewardError("failed", "tmux is not installed.", "Install it: apt install tmux, or brew install tmux");
    }
    // A server exits when its last session ends, and may do so just as we connect.
    if (attempt === ATTEMPTS || !/server exited|lost server/.test(stderr)) {
      throw new PanewardError("failed", `tmux failed: ${(stderr || stdout).trim()}`, "Check the set-up: acc doctor");
    }
    await endOrphanedClients();
    await sleep(RETRY_MS * attempt);
  }
}

function socketFlags(dir: string): string[] {
  const path = ownSocket(dir);
  return path ? ["-S", path] : ["-L", `paneward-${hash("sha256", dir).slice(0, 12)}`];
}

function ownSocket(dir: string): string | undefined {
  const path = join(dir, "tmux.sock");
  return Buffer.byteLength(path) <= MAX_SOCKET_PATH ? path : undefined;
}
