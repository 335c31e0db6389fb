import type { Duty } from "../duty.ts";

export const callbacksDuties: Duty[] = [];
