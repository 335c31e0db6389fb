import type { LaunchStep } from "../launch-step.ts";

export const callbacksFields = {};

export const callbacksStep: LaunchStep<typeof callbacksFields> = { run: async () => ({}) };
