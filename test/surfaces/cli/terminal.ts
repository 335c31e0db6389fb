import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { ACC, type Scene } from "../../rig/index.ts";

let opened = 0;

/** Runs `acc` as a person would: on a terminal, which here is a tmux server of the test's own. */
export async function onTerminal(scene: Scene, args: string[], { variables = [], typedAhead = "" } = {}) {
  const socket = join(scene.home.root, `terminal${++opened}`);
  const tmux = (...words: string[]) => scene.exec("tmux", ["-u", "-f", "/dev/null", "-S", socket, ...words]);
  const shell = ["bash", "-c", 'trap : INT; "$@"; echo "exit $?"; exec cat', "bash"];
  const command = [...shell, "env", ...variables, process.execPath, ACC, ...args];
  await tmux("new-session", "-d", "-x", "120", "-y", "120", ...command, ";", "send-keys", "-l", typedAhead);
  onTestFinished(async () => void (await tmux("kill-server")));
  const screen = async (...flags: string[]) => (await tmux("capture-pane", "-p", "-J", ...flags)).stdout.trimEnd();
  return {
    screen,
    shows: (text: string) => expect.poll(() => screen()).toContain(text),
    press: (...keys: string[]) => tmux("send-keys", ...keys),
    type: (text: string) => tmux("send-keys", "-l", `${text}\r`),
  };
}
