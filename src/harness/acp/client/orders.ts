import { watch } from "node:fs";
import { reportError } from "../../../core/errors.ts";
import { inert } from "../../../core/typed-text.ts";
import { JsonlTail } from "../../shared/jsonl.ts";
import type { Order, Outcome, Wish } from "../link.ts";
import type { Conversation } from "./conversation.ts";

/** Stands in where the kernel's limit on file watches has been reached. */
const POLL_MS = 250;

/** Carries out each of the watcher's orders once, however often it is given. */
export function followOrders(
  path: string,
  obey: (wish: Wish) => Promise<Outcome>,
  acknowledge: (id: string, outcome: Outcome) => void,
): void {
  const orders = new JsonlTail<Order>(path);
  const outcomes = new Map<string, Promise<Outcome>>();
  const refusal = (error: unknown): Outcome => ({ status: "refused", reason: reportError(error).message });
  const read = (): void => {
    const { records, more } = orders.read();
    for (const order of records) {
      const outcome = outcomes.get(order.id) ?? obey(order).catch(refusal);
      outcomes.set(order.id, outcome);
      outcome.then((result) => acknowledge(order.id, result));
    }
    if (more) read();
  };
  try {
    watch(path, read);
  } catch {
    setInterval(read, POLL_MS);
  }
  read();
}

export async function carryOut(conversation: Conversation, wish: Wish): Promise<Outcome> {
  const { busy } = conversation;
  if (wish.kind === "message") {
    const text = inert(wish.text);
    // Agents run a prompt that begins with one of these as a command, and the protocol has no escape.
    conversation.say(text, /^\s*[/!]/.test(text) ? `> ${text}` : text);
    return { status: busy ? "queued" : "delivered" };
  }
  if (wish.kind === "answer") conversation.desk.answer(wish.key, wish.answer);
  if (wish.kind === "interrupt") await conversation.interrupt();
  if (wish.kind === "compact") conversation.compact();
  return { status: "delivered" };
}
