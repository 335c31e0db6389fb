import { resolve } from "node:path";
import { expandHome } from "../../core/home.ts";
import type { Route, Session } from "../../core/session.ts";
import type { Settings } from "../../core/settings/index.ts";
import type { CommandCall } from "./host.ts";

export const WEB_CHAT = "webchat";

interface Address {
  channel?: string;
  to?: string | number;
  accountId?: string;
  threadId?: string | number;
}

/** The web chat has no address but the agent session that it shows. */
export function routeTo({ channel, to, accountId, threadId }: Address, sessionKey?: string): Route | undefined {
  if (channel === WEB_CHAT) return sessionKey ? { channel, to: sessionKey } : undefined;
  if (!channel || !to) return undefined;
  return { channel, to: String(to), accountId, threadId: threadId === undefined ? undefined : String(threadId) };
}

/** Discord and Slack address a slash command to the interaction, and name the conversation in `from`. */
export function commandRoute(call: CommandCall): Route | undefined {
  const [, kind, id] = /^\w+:(channel:|group:)?(.+)/.exec(call.from ?? "") ?? [];
  const to = call.to?.startsWith("slash:") ? id && `${kind ? "channel" : "user"}:${id}` : call.to;
  return routeTo({ ...call, to, threadId: call.messageThreadId }, call.sessionKey);
}

/** Where a session reports: the chat that launched it, else the one that the settings name. */
export function routeOf(session: Pick<Session, "origin" | "project">, settings: Settings): Route | undefined {
  return session.origin.route ?? configuredRoute(settings, session.project);
}

export function configuredRoute({ notify, agentChannels, fallbackChannel }: Settings, folder = ""): Route | undefined {
  if (notify) return routeTo(notify);
  const [deepest] = Object.entries(agentChannels)
    .map(([root, address]) => ({ root: resolve(expandHome(root, process.env)), address }))
    .filter(({ root }) => `${folder}/`.startsWith(root.replace(/\/?$/, "/")))
    .sort((a, b) => b.root.length - a.root.length);
  const parts = (deepest?.address ?? fallbackChannel)?.split("|").map((part) => part.trim());
  if (!parts) return undefined;
  const [channel, accountId, to, threadId] = parts.length === 2 ? [parts[0], undefined, parts[1]] : parts;
  return routeTo({ channel, accountId, to, threadId });
}

/** One name for a conversation, which the host spells differently for commands, messages and tools. */
export function conversationOf({ channel, to, accountId = "default", threadId }: Route): string {
  const [chat = "", topic] = to.split(":topic:");
  const bare = chat.replace(`${channel}:`, "").replace(/^(channel|group|chat|user):/, "");
  return [channel, accountId, bare, threadId ?? topic ?? ""].join("|");
}
