import { setTimeout as sleep } from "node:timers/promises";
import type { Launch, Order, View } from "../link.ts";
import type { TuiContext } from "./api.ts";
import { agentModel } from "./opening.ts";

const NEWS_PATIENCE_MS = 2000;

/** Carries out an order through the calls that the TUI's own dialogs and commands make. */
export async function obey(context: TuiContext, launch: Launch, view: View, order: Order): Promise<unknown> {
  const sessions = context.client.session;
  const { permission, form, pending } = context.data.session;
  const sessionID = view.sessionId ?? "";

  switch (order.do) {
    case "permit": {
      const { request, decision, feedback } = order;
      return permission.reply({ sessionID: request.sessionID, requestID: request.id, decision, message: feedback });
    }
    case "fill":
      return form.reply({ sessionID: order.form.sessionID, formID: order.form.id, answer: order.answer });
    case "settle": {
      if (!order.next || view.settledPlan === order.plan) return;
      const { agent, text } = order.next;
      if (context.data.session.get(sessionID)?.agent !== agent) {
        await sessions.switchAgent({ sessionID, agent });
        const model = launch.model || launch.effort ? undefined : agentModel(context, agent);
        if (model) await sessions.switchModel({ sessionID, model });
      }
      return sessions.prompt({ sessionID, text });
    }
    case "rewind":
      // The TUI's own undo would put the files back too.
      await sessions.revert.stage({ sessionID, messageID: order.messageId, files: false });
      return sessions.revert.commit({ sessionID });
    case "review":
      return sessions.command({ sessionID, name: "review", text: order.target });
    case "compact":
      return sessions.compact({ sessionID });
    case "dispatch":
      return context.keymap.dispatch(order.command);
    case "interrupt":
      await interruptFamily(context, sessionID);
      // An interrupted request is dropped without a word, and its dialog would stay.
      for (const id of familyOf(context, sessionID)) {
        for (const requests of [permission, form].filter((requests) => requests.list(id)?.length)) {
          requests.invalidate(id);
          await requests.sync(id);
        }
      }
      // As after Escape in the pane, a message that was queued goes next.
      return (
        pending.list(sessionID).some(({ type }) => type === "user") && sessions.interrupt({ sessionID, resume: true })
      );
    case "exit":
      // A turn that a shutdown cuts short is taken up again, unwatched, by OpenCode's background service.
      await interruptFamily(context, sessionID);
      return context.renderer.destroy();
  }
}

/** Subagents in the background outlive their parent's turn, and the news of their end starts another. */
async function interruptFamily(context: TuiContext, root: string): Promise<void> {
  const stop = async (sessionID: string): Promise<boolean> => {
    const { interrupted } = await context.client.session.interrupt({ sessionID, resume: false });
    await context.client.experimental.session.wait({ sessionID });
    return interrupted;
  };
  await stop(root);
  for (const subagent of familyOf(context, root).slice(1)) {
    const news = Promise.withResolvers();
    const forget = context.data.on("session.inbox.enqueued", news.resolve);
    if (await stop(subagent)) {
      await Promise.race([news.promise, sleep(NEWS_PATIENCE_MS)]);
      await stop(root);
    }
    forget();
  }
}

/** A conversation, then its subagents' sessions. */
export function familyOf({ data }: TuiContext, root: string): string[] {
  return [...new Set([root, ...data.session.family(root)])];
}
