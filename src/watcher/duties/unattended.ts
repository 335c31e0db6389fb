import type { Duty } from "../duty.ts";

export const unattendedDuties: Duty[] = [];
