import { type Block, line } from "../../core/document.ts";
import { type Prompt, REVISED } from "../../core/prompt.ts";
import type { Session } from "../../core/session.ts";
import { promptBlocks } from "../../render/prompt.ts";
import type { Records } from "../../store/records.ts";
import type { Store } from "../../store/store.ts";

/** A command that comes sooner than this after a prompt may be the last one's answer, sent twice. */
const READING_MS = 2000;
/** A prompt that took this long to reach its chat was held up, and commands on their way back may have been too. */
const LATE_MS = 5000;
const BACKLOG_MS = 60_000;

function shown(store: Store): Records<{ promptId: string; at: number; late?: boolean; again?: boolean }> {
  return store.records("chat-shown");
}

export function markShown(store: Store, sessionId: string, promptId: string): void {
  if (shown(store).get(sessionId)?.promptId === promptId) return;
  const at = Date.now();
  const [asked] = store.journal.tail({ sessionId, types: ["prompt", "escalated"], limit: 1 });
  const late = asked && at - Date.parse(asked.time) > LATE_MS;
  shown(store).set(sessionId, { promptId, at, late }, sessionId);
}

/** Whether the session's prompt had reached a chat by the time a message was written. If not, that is no answer to it. */
export function wasShown(store: Store, session: Session, writtenAt: number | undefined): boolean {
  const last = shown(store).get(session.id);
  if (!last || last.promptId !== session.prompt?.id) return false;
  const inDoubt = (): boolean => Boolean(last.late || last.again) || followsAnother(store, session);
  if (writtenAt !== undefined) {
    // Telegram rounds a message's time down to the second.
    const sameSecond = writtenAt === last.at - (last.at % 1000);
    return last.at <= writtenAt || (sameSecond && !inDoubt());
  }
  // With no time given, the prompt must have stood for longer than an answer to something else may have been on its way.
  return !inDoubt() || last.at <= Date.now() - (last.late ? BACKLOG_MS : READING_MS);
}

/** Whether an answer to this prompt may have been meant for the one before, or be that one's answer sent twice. */
function followsAnother({ journal }: Store, { id, prompt }: Session): boolean {
  const settled = journal.last(id, "settled");
  if (!settled || Date.now() - Date.parse(settled.time) > BACKLOG_MS) return false;
  // Neither a form's answer nor a request for changes can approve a plan.
  const [earlier] = journal.tail({ sessionId: id, types: ["prompt"], before: settled.seq, limit: 1 });
  const wasForm = earlier?.type === "prompt" && earlier.prompt.kind === "question";
  const wasRevision = settled.by === "person" && settled.answer.startsWith(REVISED);
  return !(prompt?.kind === "plan" && (wasForm || wasRevision));
}

/** Marks each prompt that the blocks offer answers to. */
export function markShownIn(store: Store, blocks: Block[]): void {
  for (const action of blocks.flatMap((block) => (block.kind === "actions" ? block.actions : []))) {
    const { session: name, prompt } = "input" in action ? action.input : {};
    const session = typeof name === "string" ? store.sessions.named(name) : undefined;
    if (session?.prompt && session.prompt.id === prompt) markShown(store, session.id, session.prompt.id);
  }
}

/** The reply to an answer that came too soon. The prompt counts as shown from now, so a run of them settles nothing. */
export function showFirst(store: Store, { id, name }: Session, prompt: Prompt): Block[] {
  shown(store).set(id, { promptId: prompt.id, at: Date.now(), again: true }, id);
  return [line("Nothing was answered, since you may not have seen this yet."), ...promptBlocks(prompt, name)];
}
