import * as z from "zod/mini";
import { type Block, line } from "../../core/document.ts";
import { maskText } from "../../core/secrets.ts";
import { SESSION_STATES, type Session, stateSentence } from "../../core/session.ts";
import { counted, formatTime } from "../../core/text.ts";
import { fullDiskAdvice } from "../../system/disk.ts";
import { peek } from "../../tmux/client.ts";
import { FRESH_MEMORY, type Memory, memories } from "../../watcher/memory.ts";
import { watcherLog } from "../../watcher/runtime.ts";
import { defineOperation } from "../operation.ts";
import { resolveSession, sessionField } from "../resolve.ts";
import { ensureWatcher } from "../revive.ts";

export default defineOperation({
  input: z.strictObject({ session: sessionField }),
  output: z.object({
    name: z.string(),
    state: z.enum(SESSION_STATES),
    reasons: z.array(z.string()),
    /** What the watcher read when it last changed its mind. */
    evidence: z.array(z.string()),
    readAt: z.nullable(z.string()),
    screen: z.nullable(z.string()),
    watcherPid: z.nullable(z.number()),
    watcherLog: z.string(),
  }),
  examples: ["explain", "explain -s fix-auth"],
  async run(input, context) {
    const { store } = context;
    const session = await ensureWatcher(context, resolveSession(context, input.session));
    const { id, name, state, pane, watcherPid } = session;
    const memory = memories(store).get(id) ?? FRESH_MEMORY;
    const requests = store.inbox
      .open(id)
      .map(({ intent, status, reason }) => `A request (${intent.kind}) is ${status}. ${reason ?? ""}`.trim());
    return {
      name,
      state,
      reasons: [...reasonsFor(session, memory), ...requests, fullDiskAdvice(store.dir) ?? []].flat(),
      evidence: memory.evidence.lines,
      readAt: memory.evidence.time ? new Date(memory.evidence.time).toISOString() : null,
      screen: pane && maskText(await peek(pane, session.locations)),
      watcherPid,
      watcherLog: watcherLog(store, id),
    };
  },
  present({ name, state, reasons, evidence, readAt, screen, watcherPid, watcherLog }) {
    const section = (heading: string, text: string | null): Block[] =>
      text ? [line(heading, "heading"), { kind: "code", text }] : [];
    return [
      line(`${stateSentence({ name, state })}.`, "heading"),
      ...reasons.map((reason) => line(reason)),
      ...section(`What the watcher read${readAt ? ` at ${formatTime(Date.parse(readAt))}` : ""}`, evidence.join("\n")),
      ...section("The screen now", screen),
      line(`${watcherPid ? `The watcher is process ${watcherPid}. ` : ""}Its errors go to ${watcherLog}`, "muted"),
    ];
  },
});

function reasonsFor({ reason, prompt, background }: Session, { ready, turnOpen, skipped }: Memory): string[] {
  return [
    reason,
    !ready && "The harness has not shown its input box yet.",
    prompt && `A ${prompt.kind} (${prompt.id}) is put to the ${prompt.audience}.`,
    ready && (turnOpen ? "The log has a message whose turn has not ended." : "Every turn in the log has ended."),
    background && `A ${background} runs in the background.`,
    skipped > 0 && `${counted(skipped, "log record")} went unread, being of unknown kinds or too long.`,
  ].filter((text) => typeof text === "string");
}
