import { setTimeout as sleep } from "node:timers/promises";
import type { Scene } from "../../rig/scene.ts";
import type { SessionHandle } from "../../rig/session.ts";

export function launch(scene: Scene, mode: string, task: string, ...flags: string[]) {
  return scene.launch(task, "--permission-mode", mode, "--plan-approval", "ask", "--worktree", "off", ...flags);
}

/** Presses keys as a person in the pane would, and waits until the screen shows `expected`. */
export async function pressUntil(job: SessionHandle, expected: RegExp, ...keys: string[]) {
  if (keys.length > 0) await job.tmux("send-keys", ...keys);
  for (const deadline = Date.now() + 60_000; !expected.test(await job.screen()); await sleep(25)) {
    if (Date.now() > deadline) throw new Error(`The screen never showed ${expected}:\n${await job.screen()}`);
  }
}
