import * as z from "zod/mini";
import { line } from "../../core/document.ts";
import { isLive } from "../../core/session.ts";
import { defineOperation } from "../operation.ts";
import { assertCan, harnessNamed } from "../programs.ts";
import { resolveSession, sessionField } from "../resolve.ts";
import { exitedSchema, exitSession } from "../sessions/exiting.ts";

export default defineOperation({
  input: z.strictObject({ session: sessionField }),
  output: exitedSchema,
  examples: ["suspend", "suspend -s fix-auth"],
  async run(input, context) {
    const session = resolveSession(context, input.session);
    if (isLive(session)) assertCan(await harnessNamed(context, session.harness), "resume");
    return exitSession(context, session, "suspended");
  },
  present: ({ name, state }) => [
    line(
      state === "suspended" ? `${name} is suspended. Any message or answer resumes it.` : `${name} had ended already.`,
      "good",
    ),
  ],
});
