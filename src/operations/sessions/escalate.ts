import * as z from "zod/mini";
import { line } from "../../core/document.ts";
import { described } from "../../core/schema.ts";
import { maskText } from "../../core/secrets.ts";
import { holdsWorktree } from "../../core/worktree.ts";
import { defineOperation } from "../operation.ts";
import { assertMayDrive, resolveSession } from "../resolve.ts";
import { answerFields, waitingSession } from "./answering.ts";

export default defineOperation({
  input: z.strictObject({ ...answerFields, reason: described("Why a person should decide.", z.string()) }),
  output: z.object({ name: z.string(), escalated: z.boolean() }),
  positional: "reason",
  examples: ['escalate -s fix-auth "The plan drops a table"'],
  async run(input, context) {
    const { store } = context;
    const session = resolveSession(context, input.session);
    if (!session.prompt && input.prompt === undefined && holdsWorktree(session.worktree)) {
      assertMayDrive(context, session);
      const { escalateWorktree } = await import("../worktree/offer.ts");
      await escalateWorktree(context, session, input.reason);
      return { name: session.name, escalated: true };
    }
    const {
      id,
      name,
      prompt: meant,
    } = await waitingSession(context, input, ["plan", "question", "permission", "dialog"]);
    return store.transaction(() => {
      const current = store.sessions.get(id).prompt;
      if (current?.id !== meant.id || current.audience === "person") return { name, escalated: false };
      const prompt = { ...current, audience: "person" as const };
      store.sessions.update(id, { prompt });
      store.journal.append(id, { type: "escalated", prompt, reason: maskText(input.reason) });
      return { name, escalated: true };
    });
  },
  present: ({ name, escalated }) => [line(`${name}: the decision is ${escalated ? "now" : "already"} the person's.`)],
});
