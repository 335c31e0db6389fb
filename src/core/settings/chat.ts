import * as z from "zod/mini";
import { defaulted, described, optional } from "../schema.ts";

export const chatSettings = () => {
  /** Chat ids are often written as numbers. */
  const chatId = z.union([z.string().check(z.minLength(1)), z.int()]);

  const address = z
    .string()
    .check(
      z.regex(/^[^|]+(\|[^|]+){1,3}$/, "Write it as channel|chat, channel|account|chat or channel|account|chat|thread"),
    );

  return {
    notify: optional(
      "The chat for sessions that no chat launched, and for notices that belong to no session.",
      z.strictObject({
        channel: described("An OpenClaw channel, such as `telegram`.", z.string().check(z.minLength(1))),
        to: described("The chat, as that channel names it.", chatId),
        accountId: optional("The channel's account, where it has several.", z.string()),
        threadId: optional("A thread or topic in that chat.", chatId),
      }),
    ),
    agentChannels: defaulted(
      "By folder, the chat for sessions that no chat launched, each written like `fallbackChannel`. The deepest folder wins.",
      z.record(z.string(), address),
      {},
    ),
    fallbackChannel: optional(
      "The chat of last resort: `channel|chat`, `channel|account|chat` or `channel|account|chat|thread`.",
      address,
    ),
    sticky: defaulted("After a launch from chat, pass that sender's plain messages to the session.", z.boolean(), true),
    reviewTimeoutSec: defaulted(
      "How long OpenClaw's agent may take over a plan or a finished branch before the person gets it.",
      z.number().check(z.positive()),
      300,
    ),
    autoUpdate: defaulted(
      "For a plugin installed from a registry, look for a newer release once a day and offer it.",
      z.boolean(),
      true,
    ),
  };
};
