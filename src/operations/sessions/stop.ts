import * as z from "zod/mini";
import { line } from "../../core/document.ts";
import { counted } from "../../core/text.ts";
import { defineOperation } from "../operation.ts";
import { resolveSession, sessionField } from "../resolve.ts";
import { exitedSchema, exitSession } from "./exiting.ts";

export default defineOperation({
  input: z.strictObject({ session: sessionField }),
  output: exitedSchema,
  examples: ["stop", "stop -s fix-auth"],
  run: (input, context) => exitSession(context, resolveSession(context, input.session), "ended"),
  present: ({ name, changed, resumable, dropped, keptBranch }) => [
    line(changed ? `${name} is stopped.` : `${name} had ended already.`, "good"),
    ...(dropped ? [line(`${counted(dropped, "message")} that it had not read went with it.`, "attention")] : []),
    ...(resumable ? [line(`Its conversation is kept: resume ${name}`, "muted")] : []),
    ...(keptBranch ? [line(`Any work on ${keptBranch} is kept too: diff -s ${name}`, "muted")] : []),
  ],
});
