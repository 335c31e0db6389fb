import { type Block, line } from "../../core/document.ts";
import type { Prompt } from "../../core/prompt.ts";
import type { Session } from "../../core/session.ts";
import { promptBlocks } from "../../render/prompt.ts";
import type { Records } from "../../store/records.ts";
import type { Store } from "../../store/store.ts";

/** A channel stamps messages by its own clock, in whole seconds. */
const CLOCK_SLACK_MS = 2000;

function shown(store: Store): Records<{ promptId: string; at: number }> {
  return store.records("chat-shown");
}

export function markShown(store: Store, sessionId: string, promptId: string): void {
  if (shown(store).get(sessionId)?.promptId === promptId) return;
  shown(store).set(sessionId, { promptId, at: Date.now() }, sessionId);
}

/** Whether the session's prompt had reached a chat by the time a message was written. If not, that is no answer to it. */
export function wasShown(store: Store, session: Session, writtenAt: number): boolean {
  const last = shown(store).get(session.id);
  return last !== undefined && last.promptId === session.prompt?.id && last.at <= writtenAt + CLOCK_SLACK_MS;
}

/** Marks each prompt that the blocks offer answers to. */
export function markShownIn(store: Store, blocks: Block[]): void {
  for (const action of blocks.flatMap((block) => (block.kind === "actions" ? block.actions : []))) {
    const { session: name, prompt } = "input" in action ? action.input : {};
    const session = typeof name === "string" ? store.sessions.named(name) : undefined;
    if (session?.prompt && session.prompt.id === prompt) markShown(store, session.id, session.prompt.id);
  }
}

/** The reply to an answer that came before its prompt was shown. */
export function showFirst(prompt: Prompt, sessionName: string): Block[] {
  return [line("Nothing was answered, since you had not been shown this."), ...promptBlocks(prompt, sessionName)];
}
