import { callbacksFields, callbacksStep } from "./callbacks/at-launch.ts";
import { unattendedFields, unattendedStep } from "./unattended/at-launch.ts";
import { worktreeFields, worktreeStep } from "./worktree/at-launch.ts";

export const stepFields = { ...worktreeFields, ...unattendedFields, ...callbacksFields };

/** In the order that they run. */
export const LAUNCH_STEPS = [worktreeStep, unattendedStep, callbacksStep];
