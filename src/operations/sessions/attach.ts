import * as z from "zod/mini";
import { line } from "../../core/document.ts";
import { PanewardError } from "../../core/errors.ts";
import { type Pane, type Session, stateSentence } from "../../core/session.ts";
import { shellWord } from "../../core/text.ts";
import { attachCommand } from "../../tmux/client.ts";
import { type Context, defineOperation } from "../operation.ts";
import { resolveSession, sessionField } from "../resolve.ts";
import { ensureWatcher } from "../revive.ts";

export default defineOperation({
  input: z.strictObject({ session: sessionField }),
  output: z.object({ name: z.string(), argv: z.array(z.string()), command: z.string() }),
  examples: ["attach", "attach -s fix-auth"],
  async run(input, context) {
    const { name, pane } = await sessionWithPane(context, input.session);
    const argv = attachCommand(pane, name);
    return { name, argv, command: argv.map(shellWord).join(" ") };
  },
  present: ({ name, command }) => [
    line(`To watch ${name} or type into it, run this in a terminal. Ctrl-b d leaves it running.`),
    { kind: "code", language: "sh", text: command },
  ],
});

export async function sessionWithPane(context: Context, reference?: string): Promise<Session & { pane: Pane }> {
  const session = await ensureWatcher(context, resolveSession(context, reference));
  const { name, state, reason, pane } = session;
  if (pane) return { ...session, pane };
  if (state === "starting") throw new PanewardError("refused", `${name} is being set up, and has no pane yet.`);
  throw new PanewardError(
    "refused",
    `${stateSentence(session)}, so it has no pane. ${reason}`,
    `Give it one: acc resume ${name}`,
  );
}
