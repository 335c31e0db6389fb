export const MAX_SOURCE_CHARACTERS = 256 * 1024;
export const MAX_MEMORY_MB = 64;
/** Time spent in the script's own code. Waiting for a call does not count. */
export const MAX_COMPUTE_SECONDS = 5;
/** What it logs and returns, together. */
export const MAX_OUTPUT_CHARACTERS = 64 * 1024;
export const MAX_CALLS_AT_ONCE = 256;
export const DEFAULT_TIMEOUT = "2h";
export const MAX_RUNS_AT_ONCE = 8;
