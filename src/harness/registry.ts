import type { Harness, OpenDriver } from "../core/harness.ts";
import type { Stage } from "../core/stage.ts";

/** A harness's three parts, each loaded only by the process that needs it. */
export interface HarnessParts {
  harness(): Promise<{ default: Harness }>;
  driver(): Promise<{ default: OpenDriver }>;
  stage(): Promise<{ default: Stage }>;
}

export const DEFAULT_HARNESS = "claude-code";

export const HARNESSES: Record<string, HarnessParts> = {};

export async function driverOf(id: string): Promise<OpenDriver> {
  const parts = HARNESSES[id];
  if (!parts) throw new Error(`There is no harness ${id}.`);
  return (await parts.driver()).default;
}
