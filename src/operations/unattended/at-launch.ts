import type { LaunchStep } from "../launch-step.ts";

export const unattendedFields = {};

export const unattendedStep: LaunchStep<typeof unattendedFields> = { run: async () => ({}) };
