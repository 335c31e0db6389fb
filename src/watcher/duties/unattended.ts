import type { Duty } from "../duty.ts";
import { answerPrompt } from "./unattended/answer-prompt.ts";
import { driveRun } from "./unattended/drive-run.ts";
import { sendDigests } from "./unattended/send-digests.ts";
import { waitOutLimit } from "./unattended/wait-out-limit.ts";
import { watchSilence } from "./unattended/watch-silence.ts";

/** `driveRun` goes first, so that nothing is typed for a run that is past its limits. */
export const unattendedDuties: Duty[] = [driveRun, answerPrompt, waitOutLimit, watchSilence, sendDigests];
