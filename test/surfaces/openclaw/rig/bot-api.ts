import { EventEmitter, once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { WAIT_MS as SCENE_WAIT_MS } from "../../../rig/scene.ts";

const BOT = { id: 1000, is_bot: true, first_name: "Claw", username: "claw_bot" };
/** Twice a scene's, since some waits cover several runs of `openclaw`. */
const WAIT_MS = 2 * SCENE_WAIT_MS;

export interface Sent {
  id: number;
  chatId: number;
  threadId?: number;
  html: string;
  /** As a reader sees it. */
  text: string;
  buttons: { text: string; callback_data?: string; url?: string }[];
  silent: boolean;
  /** By `performance.now()`. */
  at: number;
}

/** A stand-in for Telegram's Bot API on loopback, with its limits on messages and buttons. */
export class BotApi {
  url = "";
  readonly sent: Sent[] = [];
  /** Every method that was called, in order. */
  readonly calls: string[] = [];
  /** By chat, how the next calls of `sendMessage` fail. */
  readonly faults = new Map<number, (429 | 502 | "hang up")[]>();
  readonly files = new Map<string, Buffer>();
  readonly #changes = new EventEmitter().setMaxListeners(0);
  readonly #server = createServer((request, response) => void this.#handle(request, response));
  #updates: { update_id: number }[] = [];
  #lastId = 0;

  async open() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  close() {
    this.#server.close().closeAllConnections();
  }

  nextId() {
    return ++this.#lastId;
  }

  push(update: object) {
    this.#updates.push({ update_id: this.nextId(), ...update });
    this.#changes.emit("change");
  }

  /** Resolves with the first truthy result of `check`, which runs after each call from the gateway. */
  async until<T>(what: string, check: () => T) {
    const signal = AbortSignal.timeout(WAIT_MS);
    for (;;) {
      const result = check();
      if (result) return result;
      await once(this.#changes, "change", { signal }).catch(() => {
        const last = this.sent.slice(-6).map(({ chatId, text }) => `${chatId}: ${text.slice(0, 500)}`);
        throw new Error(`Waited ${WAIT_MS / 1000} s for ${what}. The last messages:\n${last.join("\n--\n")}`);
      });
    }
  }

  async #handle(request: IncomingMessage, response: ServerResponse) {
    const name = request.url?.split("?")[0].split("/").at(-1) ?? "";
    if (request.url?.startsWith("/file/")) return response.end(this.files.get(name));
    const raw = await readText(request);
    const body = raw.startsWith("{") ? JSON.parse(raw) : {};
    const reply = (status: number, fields: object) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(fields));
    const refuse = (status: number, description: string, parameters?: object) =>
      reply(status, { ok: false, error_code: status, description, parameters });
    this.calls.push(name);

    const fault =
      name === "sendMessage" ? (this.faults.get(Number(body.chat_id))?.shift() ?? problemWith(body)) : undefined;
    if (fault === 429) refuse(429, "Too Many Requests: retry after 1", { retry_after: 1 });
    else if (fault === 502) refuse(502, "Bad Gateway");
    else if (fault === "hang up") response.destroy();
    else if (fault) refuse(400, `Bad Request: ${fault}`);
    else reply(200, { ok: true, result: await this.#resultOf(name, body) });
    this.#changes.emit("change");
  }

  async #resultOf(name: string, body) {
    switch (name) {
      case "getMe":
        return { ...BOT, can_join_groups: true, can_read_all_group_messages: true };
      case "getChat":
        return chatOf(Number(body.chat_id));
      case "getWebhookInfo":
        return { url: "", pending_update_count: 0 };
      case "getFile":
        return { file_id: body.file_id, file_unique_id: body.file_id, file_path: `documents/${body.file_id}` };
      case "getUpdates":
        return this.#poll(body);
      case "sendMessage":
      case "editMessageText":
        return this.#record(body);
      default:
        return true;
    }
  }

  async #poll({ offset = 0, timeout = 0 }) {
    this.#changes.emit("change");
    this.#updates = this.#updates.filter((update) => update.update_id >= offset);
    const signal = AbortSignal.timeout(timeout * 1000);
    while (this.#updates.length === 0 && !signal.aborted) {
      await once(this.#changes, "change", { signal }).catch(() => {});
    }
    return this.#updates;
  }

  #record(body) {
    const message = {
      id: this.nextId(),
      chatId: Number(body.chat_id),
      threadId: body.message_thread_id,
      html: body.text,
      text: textOf(body),
      buttons: body.reply_markup?.inline_keyboard?.flat() ?? [],
      silent: body.disable_notification === true,
      at: performance.now(),
    };
    this.sent.push(message);
    return telegramMessage(message);
  }
}

/** Negative ids are groups; those below -1000 have topics. */
export function chatOf(id: number) {
  return id > 0 ? { id, type: "private" } : { id, type: "supergroup", title: "Team", is_forum: id < -1000 };
}

export function telegramMessage({ id, chatId, threadId, text }: Pick<Sent, "id" | "chatId" | "threadId" | "text">) {
  const topic = threadId && { message_thread_id: threadId, is_topic_message: true };
  return { message_id: id, date: Math.floor(Date.now() / 1000), chat: chatOf(chatId), from: BOT, text, ...topic };
}

function textOf({ text, parse_mode }: { text: string; parse_mode?: string }) {
  const entities = { lt: "<", gt: ">", quot: '"', amp: "&" };
  if (parse_mode !== "HTML") return text;
  return text.replace(/<[^>]*>/g, "").replace(/&(lt|gt|quot|amp);/g, (_, name) => entities[name]);
}

function problemWith(body) {
  const buttons = body.reply_markup?.inline_keyboard?.flat() ?? [];
  if (!textOf(body).trim()) return "message text is empty";
  if (textOf(body).length > 4096) return "message is too long";
  if (buttons.some(({ callback_data = "" }) => Buffer.byteLength(callback_data) > 64)) return "BUTTON_DATA_INVALID";
}
