import * as z from "zod/mini";
import { described, optional } from "../../core/schema.ts";

/** Fields that are not known are let through, for clients written against other senders of the same callback. */
export const registerRequest = z.object({
  sessionId: described("A session's name or id, or the harness's own id for its conversation.", z.string()),
  callbackConfig: z.object({
    url: described("Where to post.", z.string()),
    apiKey: optional("The bearer token. By default, the server's OPENCLAW_API_KEY.", z.string()),
    agentId: optional("The OpenClaw agent to wake.", z.string()),
    channel: optional("The channel for the agent's reply.", z.string()),
    to: optional("The recipient in that channel.", z.string()),
    deliver: optional("Whether the agent's reply is delivered.", z.boolean()),
  }),
});

export const registerResponse = z.object({ ok: z.literal(true), sessionId: z.string() });
