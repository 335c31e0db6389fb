import type { Harness, OpenDriver } from "../core/harness.ts";
import type { Settings } from "../core/settings/index.ts";
import type { Stage } from "../core/stage.ts";

/** A harness's three parts, each loaded only by the process that needs it. */
interface Parts {
  harness(): Promise<{ default: Harness }>;
  driver(): Promise<{ default: OpenDriver }>;
  stage(): Promise<{ default: Stage }>;
}

export const DEFAULT_HARNESS = "claude-code";

const BUILT_IN: Record<string, Parts> = {
  "claude-code": {
    harness: () => import("./claude-code/index.ts"),
    driver: () => import("./claude-code/driver.ts"),
    stage: () => import("./claude-code/stage.ts"),
  },
  codex: {
    harness: () => import("./codex/index.ts"),
    driver: () => import("./codex/driver.ts"),
    stage: () => import("./codex/stage.ts"),
  },
  opencode: {
    harness: () => import("./opencode/index.ts"),
    driver: () => import("./opencode/driver.ts"),
    stage: () => import("./opencode/stage.ts"),
  },
};

export const BUILT_IN_HARNESSES: string[] = Object.keys(BUILT_IN);

export async function loadHarnesses(_settings: Settings): Promise<Harness[]> {
  return Promise.all(Object.values(BUILT_IN).map(async (parts) => (await parts.harness()).default));
}

export async function loadHarness(id: string, _settings: Settings): Promise<Harness | undefined> {
  return Object.hasOwn(BUILT_IN, id) ? (await BUILT_IN[id]?.harness())?.default : undefined;
}

export async function loadDriver(id: string): Promise<OpenDriver> {
  const parts = BUILT_IN[id];
  if (!parts) throw new Error(`There is no harness ${id}.`);
  return (await parts.driver()).default;
}

export async function loadStage(id: string): Promise<Stage | undefined> {
  return (await BUILT_IN[id]?.stage())?.default;
}
