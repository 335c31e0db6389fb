import { type BotApi, chatOf, type Sent, telegramMessage } from "./bot-api.ts";

export const OWNER = 42;
export const OTHER_OWNER = 43;
/** Allowed to talk to the bot, and no owner. */
export const STRANGER = 77;

/** One Telegram conversation, from the side of the people in it. */
export class Chat {
  readonly api: BotApi;
  readonly id: number;
  readonly threadId?: number;
  /** Messages up to this id came before the last thing that anyone did here. */
  #actedAt: number;
  readonly #openedAt: number;

  readonly #read: () => Promise<unknown>;

  /** `read` stands for the time that a person takes to read a message. */
  constructor(api: BotApi, id: number, threadId: number | undefined, read: () => Promise<unknown>) {
    this.#read = read;
    this.api = api;
    this.id = id;
    this.threadId = threadId;
    this.#openedAt = this.#actedAt = api.nextId();
  }

  get route() {
    return { channel: "telegram", to: `telegram:${this.id}`, threadId: this.threadId?.toString() };
  }

  /** What the bot has sent here since this object was made. */
  get messages() {
    return this.api.sent.filter(
      ({ id, chatId, threadId }) => id > this.#openedAt && chatId === this.id && threadId === this.threadId,
    );
  }

  get transcript() {
    return this.messages.map(({ text }) => text).join("\n");
  }

  say(text: string, sender = this.#defaultSender) {
    // Telegram marks a command up to the first character that one cannot hold.
    const command = /^\/\w+(@\w+)?/.exec(text)?.[0];
    this.#post(sender, { text, entities: command && [{ type: "bot_command", offset: 0, length: command.length }] });
    return this;
  }

  attach(name: string, content: string, caption?: string) {
    this.api.files.set(name, Buffer.from(content));
    const document = { file_id: name, file_unique_id: name, file_name: name, file_size: content.length };
    this.#post(this.#defaultSender, { text: undefined, caption, document });
    return this;
  }

  press(message: Sent, label: string, sender = this.#defaultSender) {
    const data = message.buttons.find(({ text }) => text.includes(label))?.callback_data;
    if (!data) throw new Error(`No button "${label}" among: ${message.buttons.map(({ text }) => text).join(", ")}`);
    this.#actedAt = this.api.nextId();
    const query = { id: `q${this.#actedAt}`, from: userOf(sender), chat_instance: "1", data };
    this.api.push({ callback_query: { ...query, message: telegramMessage(message) } });
    return this;
  }

  /** The first message that matches, among those since the last `say`, `attach` or `press`. */
  hears(wanted: string | RegExp) {
    return this.#first(String(wanted), ({ text }) =>
      typeof wanted === "string" ? text.includes(wanted) : wanted.test(text),
    );
  }

  /** The same for a message with this button. */
  offered(label: string) {
    return this.#first(`a button "${label}"`, ({ buttons }) => buttons.some(({ text }) => text.includes(label)));
  }

  get #defaultSender() {
    return this.id > 0 ? this.id : OWNER;
  }

  async #first(what: string, check: (message: Sent) => boolean) {
    const since = this.#actedAt;
    const message = await this.api.until(`${what} in chat ${this.id}`, () =>
      this.messages.find((sent) => sent.id > since && check(sent)),
    );
    await this.#read();
    return message;
  }

  #post(sender: number, content: object) {
    this.#actedAt = this.api.nextId();
    const message = telegramMessage({ id: this.#actedAt, chatId: this.id, threadId: this.threadId, text: "" });
    this.api.push({ message: { ...message, chat: chatOf(this.id), from: userOf(sender), ...content } });
  }
}

function userOf(id: number) {
  return { id, is_bot: false, first_name: `User ${id}` };
}
