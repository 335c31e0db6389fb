import { statfsSync } from "node:fs";
import { unlessGone } from "./inspect.ts";

/** A write that failed has often been taken back by the time we look, so a full disk shows some room. */
const NEARLY_FULL_BYTES = 16 * 1024 * 1024;

/** What to say after a failed write under `path`, if lack of space is its likely cause. git and `cpSync` do not say. */
export function fullDiskAdvice(path: string): string | undefined {
  const disk = unlessGone(() => statfsSync(path));
  if (!disk || disk.bavail * disk.bsize >= NEARLY_FULL_BYTES) return undefined;
  return `The disk that holds ${path} is full, or nearly so. Free some space, then try again.`;
}
