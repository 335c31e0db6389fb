import * as z from "zod/mini";
import { type Block, line } from "../../core/document.ts";
import { promptBlocks } from "../../render/prompt.ts";
import { receiptSchema } from "../submit.ts";
import { agentLine, sessionSchema } from "./view.ts";

/** What every verb that gives a session a pane returns. */
export const launchedSchema = z.object({
  session: sessionSchema,
  /** Null where there was no task to deliver. */
  delivery: z.nullable(receiptSchema),
  notes: z.array(z.string()),
});

export type Launched = z.output<typeof launchedSchema>;

export function presentLaunched({ session, delivery, notes }: Launched): Block[] {
  const { name, cwd, worktree, prompt } = session;
  const held = delivery?.status === "held";
  return [
    line(`${name} is running: ${agentLine(session)}`, "good"),
    line(`In ${cwd}${worktree ? `, on the branch ${worktree.branch}` : ""}`, "muted"),
    ...notes.map((note) => line(note, "muted")),
    ...(held ? [line(`The task has not gone in yet. ${delivery.reason}`, "attention")] : []),
    ...(prompt && (held || !delivery) ? promptBlocks(prompt, name) : []),
  ];
}
