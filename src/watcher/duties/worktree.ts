import type { Duty } from "../duty.ts";

export const worktreeDuties: Duty[] = [];
