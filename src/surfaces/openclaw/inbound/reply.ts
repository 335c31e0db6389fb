import { type Block, line } from "../../../core/document.ts";
import { reportError } from "../../../core/errors.ts";
import type { Route } from "../../../core/session.ts";
import { errorBlocks } from "../../../render/errors.ts";
import { toMarkdown } from "../../../render/markdown.ts";
import { splitMarkdown } from "../../../render/split.ts";
import { mintButtons, payloadOf } from "../buttons.ts";
import type { Payload } from "../host.ts";
import { messageLimit } from "../outbound/note.ts";
import { postNotice } from "../outbound/notices.ts";
import type { Plugin } from "../plugin.ts";
import { markShownIn } from "../shown.ts";

/** The host takes no other message from a chat until it has the reply to the last. */
const PATIENCE_MS = 20_000;
const MAX_MESSAGES = 10;

export type Work = (progress: (text: string) => void) => Promise<Block[]>;

/** The reply to a message: what `work` gives or throws, or a word that its result will follow. */
export async function replyWith(plugin: Plugin, route: Route, work: Work): Promise<Payload> {
  let doing = "";
  const result = work((text) => {
    doing = text;
  }).catch((error) => errorBlocks(reportError(error)));
  const late = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => late.resolve(undefined), PATIENCE_MS);
  const blocks = await Promise.race([result, late.promise]);
  clearTimeout(timer);
  if (!blocks) {
    plugin.inBackground(result.then((blocks) => postNotice(plugin.store, crypto.randomUUID(), { blocks, route })));
    return { text: toMarkdown([line(`Still at it; the result will follow. ${doing}`)]) };
  }

  const [text = "Done.", ...rest] = splitMarkdown(toMarkdown(blocks), messageLimit(route) * MAX_MESSAGES);
  if (rest.length > 0) {
    return { text: `${text}\n\n… ${rest.join("").length} more characters. Ask for less, or use acc in a shell.` };
  }
  markShownIn(plugin.store, blocks);
  return payloadOf(text, mintButtons(plugin.store, route, blocks));
}
