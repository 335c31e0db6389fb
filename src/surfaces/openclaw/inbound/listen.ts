import { type Block, line } from "../../../core/document.ts";
import { reportError } from "../../../core/errors.ts";
import { errorBlocks } from "../../../render/errors.ts";
import type { Claim, CommandCall, Dispatch, InboundMessage, Payload, Received } from "../host.ts";
import { postNotice } from "../outbound/notices.ts";
import type { Plugin } from "../plugin.ts";
import { commandRoute, routeTo } from "../routes.ts";
import { runLine } from "./command.ts";
import { claimPlainMessage } from "./plain-message.ts";
import { unlessReplayed } from "./replays.ts";
import { replyWith, type Work } from "./reply.ts";
import { callerOf, type Sender, stickySession } from "./sender.ts";
import { isSlashCommand, lineOf } from "./slash-commands.ts";

/** A command in a channel's own menu, picked or typed. The host has checked that it comes from an owner. */
export async function onCommand(plugin: Plugin, call: CommandCall): Promise<Payload> {
  const route = commandRoute(call);
  if (!route) return { text: "paneward cannot tell which chat this is. Use a chat channel, or acc in a shell." };
  const sender: Sender = { id: call.senderId ?? "", route, files: [] };
  const typed = lineOf(call.commandBody) ?? "";
  return answer(plugin, sender, typed, (progress) => runLine(plugin, sender, typed, progress));
}

/**
 * Every other message, before the host acts on it. Other commands and presses are taken here too: further on,
 * the host would rewrite their white space, and queue them behind its agent's turn.
 */
export async function onMessage(
  plugin: Plugin,
  message: InboundMessage,
  dispatch: Dispatch,
): Promise<Claim | undefined> {
  if (message.InputProvenance && message.InputProvenance.kind !== "external_user") return undefined;
  const { resolveCommandAuthorization } = await import("openclaw/plugin-sdk/command-auth-native");
  const commandAuthorized = message.CommandAuthorized === true;
  const who = resolveCommandAuthorization({ ctx: message, cfg: dispatch.cfg, commandAuthorized });
  const route = routeTo(
    {
      channel: message.OriginatingChannel ?? message.Provider,
      to: message.OriginatingTo ?? message.To,
      accountId: message.AccountId,
      threadId: message.MessageThreadId,
    },
    message.SessionKey,
  );
  if (!who.senderIsOwner || !route) return undefined;

  const sender: Sender = {
    id: who.senderId ?? "",
    route,
    // The channel has a clock of its own, which may be ahead.
    writtenAt: message.Timestamp && Math.min(message.Timestamp, Date.now()),
    messageId: message.MessageSid,
    files: (message.media ?? []).map(({ path }) => path),
  };
  const text = wordsOf(message);
  const typed = who.isAuthorizedSender ? lineOf(text, message.BotUsername) : undefined;
  let work: Work | undefined;
  if (typed !== undefined) work = (progress) => runLine(plugin, sender, typed, progress);
  else if (!isSlashCommand(text) && (text || sender.files.length > 0)) work = claimPlainMessage(plugin, sender, text);
  if (!work) return undefined;

  const queuedFinal = dispatch.dispatcher.sendFinalReply(await answer(plugin, sender, text, work));
  dispatch.recordProcessed("completed");
  dispatch.markIdle("message_completed");
  return { handled: true, queuedFinal, counts: dispatch.dispatcher.getQueuedCounts() };
}

function answer(plugin: Plugin, sender: Sender, text: string, work: Work): Promise<Payload> {
  return replyWith(plugin, sender.route, (progress) => unlessReplayed(plugin, sender, text, () => work(progress)));
}

/** The host takes "stop" and its like for itself and says that the agent was aborted. Make that true of the worker. */
export async function onStopWord(plugin: Plugin, ...[event, where]: Received): Promise<void> {
  const { isAbortRequestText } = await import("openclaw/plugin-sdk/command-primitives-runtime");
  const address = { channel: where.channelId, to: where.conversationId, accountId: where.accountId };
  const route = routeTo({ ...address, threadId: event.threadId }, where.sessionKey);
  if (!route || !isAbortRequestText(event.content)) return;
  const sender = { id: event.senderId ?? "", route };
  const session = stickySession(plugin.store, sender);
  if (!session) return;
  const tell = (blocks: Block[]): void => postNotice(plugin.store, crypto.randomUUID(), { blocks, route });
  if (session.state !== "working") {
    return tell([
      line(`OpenClaw kept that word for itself; ${session.name} is ${session.state}. To end it: /acc stop`),
    ]);
  }
  await plugin
    .run("interrupt", {}, callerOf(plugin.store, sender))
    .catch((error) => tell(errorBlocks(reportError(error))));
}

/** In a group, people address the bot first; what is addressed to anyone else keeps its name. */
export function wordsOf({ RawBody, Transcript, BotUsername, ExplicitlyMentionedBot }: InboundMessage): string {
  // A voice note has only its transcript.
  const text = (RawBody?.trim() || Transcript || "").trim();
  // Slack writes a mention as `<@ID> (Name)`.
  const [mention = "", name] = /^(?:@(\w+)|<@\w+>(?: \([^)]*\))?)[\s,:]*/.exec(text) ?? [];
  const isBot = name ? name.toLowerCase() === BotUsername?.toLowerCase() : ExplicitlyMentionedBot;
  return isBot ? text.slice(mention.length) : text;
}
