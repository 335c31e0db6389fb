import type { Host } from "../host.ts";
import { WEB_CHAT } from "../routes.ts";
import type { Send } from "./lane.ts";

/** Sends through the gateway's own channels, in its process. */
export function sendThrough(host: Host): Send {
  return async (route, payload, quietly) => {
    if (route.channel === WEB_CHAT) {
      const { callGatewayFromCli } = await import("openclaw/plugin-sdk/gateway-runtime");
      const note = { sessionKey: route.to, message: payload.text };
      await callGatewayFromCli("chat.inject", { json: true }, note, { progress: false });
      return;
    }
    const { sendDurableMessageBatch } = await import("openclaw/plugin-sdk/channel-outbound");
    const result = await sendDurableMessageBatch({
      ...route,
      cfg: host.runtime.config.current(),
      payloads: [payload],
      silent: quietly,
      // The host's own retries give up within minutes, and would arrive out of order.
      deliveryRetryOwner: "caller",
    });
    // Its queue may say that it still holds the message, as after a 502, but it replays none that may have gone out.
    if ("error" in result) throw result.error;
  };
}
