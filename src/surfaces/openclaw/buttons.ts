import { randomBytes } from "node:crypto";
import type { Block } from "../../core/document.ts";
import { PanewardError } from "../../core/errors.ts";
import type { Route } from "../../core/session.ts";
import { oneLine } from "../../core/text.ts";
import { DAY_MS } from "../../core/time.ts";
import { visible } from "../../render/visible.ts";
import type { Records } from "../../store/records.ts";
import type { Store } from "../../store/store.ts";
import type { Button, Payload } from "./host.ts";

/** Where a press comes back as a message. Slack, for one, hands it to the agent, so its buttons would be dead. */
const BUTTON_CHANNELS = ["telegram", "discord"];
/** Discord's limit. The text lists every action. */
const MAX_BUTTONS = 25;
const MAX_LABEL = 60;
const ROW_CHARACTERS = 30;
const KEEP_MS = 90 * DAY_MS;

/** What a button stands for. Telegram gives it 64 bytes, so it carries only a token. */
export interface Press {
  label: string;
  operation: string;
  input: Record<string, unknown>;
  madeAt: number;
  used?: boolean;
}

function presses(store: Store): Records<Press> {
  return store.records("chat-button");
}

/** Buttons for the blocks' actions. A press arrives as a command, so it passes the same checks as one. */
export function mintButtons(store: Store, { channel }: Route, blocks: Block[]): Button[] {
  if (!BUTTON_CHANNELS.includes(channel)) return [];
  return blocks
    .flatMap((block) => (block.kind === "actions" ? block.actions : []))
    .slice(0, MAX_BUTTONS)
    .map((action) => {
      const label = oneLine(visible(action.label), MAX_LABEL);
      if ("url" in action) return { label, action: { type: "url", url: action.url } };
      const token = randomBytes(8).toString("hex");
      // By the time of the press, another session may have the name.
      const { session } = action.input;
      const named = typeof session === "string" && store.sessions.named(session);
      const input = named ? { ...action.input, session: named.id } : action.input;
      presses(store).set(token, { label, operation: action.operation, input, madeAt: Date.now() });
      return { label, value: `/acc press ${token}` };
    });
}

/** Runs `act` for the button's first press. A press that fails does not use the button up. */
export async function pressOnce<T>(store: Store, token: string, act: (press: Press) => Promise<T>): Promise<T> {
  const press = store.transaction(() => {
    const found = presses(store).get(token);
    if (!found) throw new PanewardError("not_found", "That button has expired.", "See what waits with: /acc list");
    if (found.used) throw new PanewardError("refused", `"${found.label}" was pressed already; nothing more was done.`);
    presses(store).set(token, { ...found, used: true });
    return found;
  });
  try {
    return await act(press);
  } catch (error) {
    presses(store).set(token, press);
    throw error;
  }
}

export function pruneButtons(store: Store, now: number): void {
  store.transaction(() => {
    for (const [token, { madeAt }] of presses(store).entries())
      if (now - madeAt > KEEP_MS) presses(store).delete(token);
  });
}

/** Short labels share a row; a long one gets its own, or a phone would cut it. */
export function payloadOf(text: string, buttons: Button[] = []): Payload {
  const rows: Button[][] = [];
  for (const button of buttons) {
    const row = rows.at(-1);
    const widest = Math.max(...[button, ...(row ?? [])].map(({ label }) => label.length));
    if (row && row.length < 3 && widest * (row.length + 1) <= ROW_CHARACTERS) row.push(button);
    else rows.push([button]);
  }
  if (rows.length === 0) return { text };
  return { text, presentation: { blocks: rows.map((row) => ({ type: "buttons", buttons: row })) } };
}
