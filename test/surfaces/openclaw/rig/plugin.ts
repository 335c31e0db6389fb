import { onTestFinished, vi } from "vitest";
import { Plugin } from "../../../../src/surfaces/openclaw/plugin.ts";
import { openScene, ROOT } from "../../../rig/index.ts";

/** The plugin in this process, on a scene's store, for what the real gateway cannot be made to do on cue. */
export async function openPlugin(pluginConfig = {}, runtime = {}) {
  const scene = await openScene();
  for (const [name, value] of Object.entries(scene.env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const host = {
    rootDir: ROOT,
    pluginConfig: { autoUpdate: false, ...pluginConfig },
    logger: { warn: () => {} },
    runtime,
  };
  return { store: scene.store, plugin: new Plugin(host) };
}
