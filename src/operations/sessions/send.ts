import * as z from "zod/mini";
import { described, optional } from "../../core/schema.ts";
import { defineOperation } from "../operation.ts";
import { resolveForText, sessionField } from "../resolve.ts";
import { sendText } from "./sending.ts";
import { presentSent, sentSchema } from "./sent.ts";

export default defineOperation({
  input: z.strictObject({
    session: sessionField,
    text: described("The message. At a waiting plan it asks for changes, and never approves.", z.string()),
    interrupt: optional("Stop the running turn first.", z.boolean()),
  }),
  output: sentSchema,
  positional: "text",
  examples: ['send "Add unit tests too"', 'send -s fix-auth --interrupt "Stop: use the other API"'],
  run: ({ session, text, interrupt }, context) =>
    sendText(context, resolveForText(context, session, text), text, interrupt),
  present: presentSent,
});
