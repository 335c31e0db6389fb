import type { LaunchStep } from "../launch-step.ts";

export const worktreeFields = {};

export const worktreeStep: LaunchStep<typeof worktreeFields> = { run: async () => ({}) };
