import * as z from "zod/mini";
import { maskText } from "../../core/secrets.ts";
import { peek } from "../../tmux/client.ts";
import { defineOperation } from "../operation.ts";
import { sessionField } from "../resolve.ts";
import { sessionWithPane } from "./attach.ts";

export default defineOperation({
  input: z.strictObject({ session: sessionField }),
  output: z.object({ name: z.string(), text: z.string() }),
  examples: ["screen", "screen -s fix-auth"],
  async run(input, context) {
    const { name, pane, locations } = await sessionWithPane(context, input.session);
    return { name, text: maskText(await peek(pane, locations)) };
  },
  present: ({ text }) => [{ kind: "code", text }],
});
