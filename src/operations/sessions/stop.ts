import * as z from "zod/mini";
import { line } from "../../core/document.ts";
import { PanewardError, reportError } from "../../core/errors.ts";
import { counted, shellWord } from "../../core/text.ts";
import { defineOperation } from "../operation.ts";
import { resolveSession, sessionField } from "../resolve.ts";
import { exitedSchema, exitSession } from "./exiting.ts";

export default defineOperation({
  input: z.strictObject({ session: sessionField }),
  output: exitedSchema,
  examples: ["stop", "stop -s fix-auth"],
  async run(input, context) {
    const session = resolveSession(context, input.session);
    return exitSession(context, session, "ended").catch((error) => {
      const { code, message, hint = "" } = reportError(error);
      if (code !== "failed" || !session.pane) throw error;
      // The request goes through the store, and it may be this very agent that has filled the disk.
      const kill = ["tmux", "-S", session.pane.socket, "kill-pane", "-t", session.pane.id].map(shellWord).join(" ");
      throw new PanewardError(code, message, `${hint} To end ${session.name} at once: ${kill}`.trim());
    });
  },
  present: ({ name, changed, resumable, dropped, keptBranch }) => [
    line(changed ? `${name} is stopped.` : `${name} had ended already.`, "good"),
    ...(dropped ? [line(`${counted(dropped, "message")} that it had not read went with it.`, "attention")] : []),
    ...(resumable ? [line(`Its conversation is kept. Take it up with: acc resume ${name}`, "muted")] : []),
    ...(keptBranch ? [line(`Any work on ${keptBranch} is kept too: acc diff -s ${name}`, "muted")] : []),
  ],
});
