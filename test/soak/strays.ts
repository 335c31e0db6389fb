import { setTimeout as sleep } from "node:timers/promises";
import { processTree } from "../../src/system/processes.ts";
import type { Scene } from "../rig/scene.ts";
import { demand } from "./tally.ts";

/** A watcher and its errands exit a moment after their session has ended. */
const GRACE_MS = 30_000;

/** Once every session is stopped, nothing that was started in the scene may be left. */
export async function demandNoStrays(scene: Scene) {
  const left = () => processTree(null, `PANEWARD_STATE_DIR=${scene.store.dir}`, []).map(({ pid }) => pid);
  for (const deadline = Date.now() + GRACE_MS; left().length > 0 && Date.now() < deadline; ) await sleep(200);
  const lenient = scene.exec({ reject: false });
  const pids = left().join(",");
  const processes = pids && (await lenient("ps", ["-o", "pid=,args=", "-p", pids])).stdout;
  demand(!processes, "stray", `Still running:\n${processes}`);
  const panes = await scene.panes();
  demand(panes.length === 0, "stray", `These panes are still there: ${panes}`);
}
