import * as z from "zod/mini";
import { line } from "../../../core/document.ts";
import { type CatalogEntry, type Context, defineOperation } from "../../../operations/operation.ts";
import { resolveSession, sessionField } from "../../../operations/resolve.ts";
import { assertResumable } from "../../../operations/submit.ts";
import type { Plugin } from "../plugin.ts";
import { beginRestart, beginUpdate } from "../updates.ts";
import { focusOf, follow, type Sender, setFocus, stickySession } from "./sender.ts";

/** The verbs that make sense only in a chat. */
export function chatVerbs(plugin: Plugin, sender: Sender): CatalogEntry[] {
  const { store } = plugin;
  return [
    chatVerb(
      "follow",
      "Move a session's updates to this chat, and pass your plain messages to it.",
      (context, ref) => {
        const session = resolveSession(context, ref);
        assertResumable(session);
        follow(store, sender, session, true);
        const waits = session.prompt ? ` A ${session.prompt.kind} waits: /acc status` : "";
        return `${session.name} reports here now, and your messages go to it until /acc detach.${waits}`;
      },
      { session: sessionField },
    ),
    chatVerb("detach", "Talk to OpenClaw again. The session runs on and still reports here.", () => {
      const session = stickySession(store, sender);
      setFocus(store, sender, { sessionId: focusOf(store, sender).sessionId });
      if (!session) return "Your messages go to OpenClaw already.";
      return `Your messages go to OpenClaw again. To return: /acc follow ${session.name}`;
    }),
    chatVerb("update", "Install the newest release from the registry that paneward came from.", () => {
      beginUpdate(plugin, sender.route);
      return "Updating paneward. This takes about a minute.";
    }),
    chatVerb("restart-gateway", "Restart OpenClaw's gateway. Sessions run on.", () => {
      beginRestart(plugin, sender.route);
      return "The gateway restarts as soon as its work allows. Sessions run on.";
    }),
  ];
}

function chatVerb(
  name: string,
  summary: string,
  act: (context: Context, session?: string) => string,
  fields: { session?: typeof sessionField } = {},
): CatalogEntry {
  const operation = defineOperation({
    input: z.strictObject({ ...fields }),
    output: z.object({ message: z.string() }),
    examples: [fields.session ? `${name} fix-auth` : name],
    run: async (input, context) => ({ message: act(context, (input as { session?: string }).session) }),
    present: ({ message }) => [line(message)],
  });
  return { name, summary, group: "In this chat", load: async () => ({ default: operation }) };
}
