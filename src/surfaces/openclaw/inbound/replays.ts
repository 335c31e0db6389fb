import { hash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { PanewardError } from "../../../core/errors.ts";
import type { Plugin } from "../plugin.ts";
import { keyOf, type Sender } from "./sender.ts";

/** The host has finished with a message once it has sent the reply. */
const REPLYING_MS = 10_000;

/**
 * The host delivers a message again if it went down before it had finished with it. By then the same words
 * may launch a second session or answer another prompt, so the sender is told instead.
 */
export async function unlessReplayed<T>(
  plugin: Plugin,
  sender: Sender,
  text: string,
  work: () => Promise<T>,
): Promise<T> {
  const inHand = plugin.store.records<{ mark: string; at: number }>("chat-in-hand");
  const key = keyOf(sender);
  const own = { mark: hash("sha256", sender.messageId ?? text), at: Date.now() };
  const last = inHand.get(key);
  const wasCutShort = last?.mark === own.mark && last.at < performance.timeOrigin;
  inHand.set(key, own);
  try {
    if (!wasCutShort) return await work();
    throw new PanewardError(
      "failed",
      "The gateway went down over this message. It may have taken effect, so it was not carried out again.",
      "If it did not, send it again. See with: acc status",
    );
  } finally {
    const forget = (): unknown => inHand.get(key)?.at === own.at && inHand.delete(key);
    plugin.inBackground(sleep(REPLYING_MS, undefined, { ref: false }).then(forget));
  }
}
