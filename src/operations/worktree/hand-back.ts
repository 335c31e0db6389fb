import { maskText } from "../../core/secrets.ts";
import { resumeSession } from "../lifecycle/resuming.ts";
import { submit } from "../submit.ts";
import type { Job } from "./job.ts";

/** Gives the session's agent more to do, resuming it even if it was stopped. */
export async function handBack({ context, id }: Job, text: string): Promise<void> {
  await submit(context, await resumeSession(context, id), { kind: "message", text: maskText(text) });
}
