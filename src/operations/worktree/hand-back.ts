import { maskText } from "../../core/secrets.ts";
import { invoke } from "../invoke.ts";
import { submit } from "../submit.ts";
import type { Job } from "./job.ts";

/** Gives the session's agent more to do, resuming it if it has stopped. */
export async function handBack(job: Job, text: string): Promise<void> {
  const { context } = job;
  if (job.session.state === "ended") await invoke("resume", { session: job.id }, context);
  await submit(context, job.session, { kind: "message", text: maskText(text) });
}
