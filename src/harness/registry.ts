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

const ACP_STAGES: Record<string, Parts["stage"]> = {
  qwen: () => import("./acp/qwen-stage.ts"),
  "opencode-acp": () => import("./opencode/stage.ts"),
};

/** Those that run as their own terminal programs. Every other harness is an ACP agent. */
export const BUILT_IN_HARNESSES: string[] = Object.keys(BUILT_IN);

/** Those that can be run against a scripted model. */
export const STAGED_HARNESSES: string[] = [...BUILT_IN_HARNESSES, ...Object.keys(ACP_STAGES)];

/** All but the ACP agents that are turned off. */
export async function loadHarnesses(settings: Settings): Promise<Harness[]> {
  const own = await Promise.all(Object.values(BUILT_IN).map(async (parts) => (await parts.harness()).default));
  return [...own, ...(await import("./acp/index.ts")).acpHarnesses(settings, BUILT_IN_HARNESSES)];
}

/** Throws `refused` for an ACP agent that is turned off. */
export async function loadHarness(name: string, settings: Settings): Promise<Harness | undefined> {
  const parts = entry(BUILT_IN, name);
  return parts ? (await parts.harness()).default : (await import("./acp/index.ts")).acpHarnessNamed(name, settings);
}

export async function loadDriver(id: string): Promise<OpenDriver> {
  return (await (entry(BUILT_IN, id)?.driver() ?? import("./acp/driver.ts"))).default;
}

export async function loadStage(id: string): Promise<Stage | undefined> {
  return (await (entry(BUILT_IN, id)?.stage ?? entry(ACP_STAGES, id))?.())?.default;
}

function entry<T>(table: Record<string, T>, key: string): T | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}
