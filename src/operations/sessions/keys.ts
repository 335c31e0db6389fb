import * as z from "zod/mini";
import { PanewardError } from "../../core/errors.ts";
import { described } from "../../core/schema.ts";
import { tmuxKey } from "../../tmux/keys.ts";
import { defineOperation } from "../operation.ts";
import { sessionField } from "../resolve.ts";
import { submit } from "../submit.ts";
import { sessionWithPane } from "./attach.ts";
import { presentSent, sent, sentSchema } from "./sent.ts";

const MAX_KEYS = 1000;

export default defineOperation({
  input: z.strictObject({
    session: sessionField,
    keys: described(
      "Keys by their tmux names, such as Enter, Escape, Down or C-c. Any other word is typed as it is.",
      z.array(z.string().check(z.minLength(1), z.maxLength(MAX_KEYS))).check(z.minLength(1), z.maxLength(MAX_KEYS)),
    ),
  }),
  output: sentSchema,
  positional: "keys",
  examples: ["keys Down Enter", "keys -s fix-auth Escape"],
  async run(input, context) {
    if (context.caller.role !== "person") {
      throw new PanewardError("refused", "Raw keys can approve anything, so only a person may send them.");
    }
    const session = await sessionWithPane(context, input.session);
    const keys = input.keys.map(tmuxKey);
    return sent(context, session, await submit(context, session, { kind: "keys", keys }), `pressed ${keys.join(" ")}`);
  },
  present: presentSent,
});
