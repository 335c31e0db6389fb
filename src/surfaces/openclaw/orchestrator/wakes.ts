import { setTimeout as sleep } from "node:timers/promises";
import { type Block, line } from "../../../core/document.ts";
import { reportError } from "../../../core/errors.ts";
import type { JournalEvent } from "../../../core/events.ts";
import { maskText } from "../../../core/secrets.ts";
import type { Session } from "../../../core/session.ts";
import { cut, oneLine } from "../../../core/text.ts";
import { invoke } from "../../../operations/invoke.ts";
import type { Deliveries, Outgoing } from "../../../store/deliveries.ts";
import type { Records } from "../../../store/records.ts";
import type { Store } from "../../../store/store.ts";
import type { Outbox } from "../outbound/outbox.ts";
import type { Plugin } from "../plugin.ts";
import { routeOf } from "../routes.ts";
import { briefFor, type Errand, errandFor } from "./briefs.ts";

const MAX_SUMMARY = 1500;

interface Wake {
  errand: Errand;
  event: JournalEvent;
  agentSessionKey: string;
  deadline: number;
}

/** By agent session, the coding session that it is being woken for. Its tools reach that one alone. */
export function wokenFor(store: Store): Records<string> {
  return store.records("chat-woken");
}

/** Wakes the agent that launched a session, and sees that the person gets whatever it leaves undecided. */
export class Wakes {
  readonly #plugin: Plugin;
  readonly #outbox: Outbox;
  readonly #stopped: AbortSignal;
  readonly #queue: Deliveries<Wake>;
  /** The agent sessions in a turn of ours. Each takes one wake at a time. */
  readonly #busy = new Set<string>();

  constructor(plugin: Plugin, outbox: Outbox, stopped: AbortSignal) {
    this.#plugin = plugin;
    this.#outbox = outbox;
    this.#stopped = stopped;
    this.#queue = plugin.store.deliveries("wake");
    for (const [key] of wokenFor(plugin.store).entries()) wokenFor(plugin.store).delete(key);
  }

  /** Stores a wake if the event calls for one. `advance` runs it. */
  consider(event: JournalEvent, session: Session): void {
    const errand = errandFor(event, session);
    const { agentSessionKey } = session.origin;
    if (!errand || !agentSessionKey) return;
    const deadline = Date.now() + this.#plugin.settings.reviewTimeoutSec * 1000;
    this.#queue.add(`wake:${event.seq}`, session.id, { errand, event, agentSessionKey, deadline });
  }

  advance(): void {
    if (this.#stopped.aborted) return;
    for (const wake of this.#queue.pending()) {
      const key = wake.payload.agentSessionKey;
      if (this.#busy.has(key)) continue;
      this.#busy.add(key);
      const next = (): void => {
        if (this.#stopped.aborted) return;
        this.#queue.delete(wake.id);
        this.#busy.delete(key);
        this.advance();
      };
      this.#plugin.inBackground(this.#carryOut(wake).finally(next));
    }
  }

  async #carryOut({ id, attempts, payload: wake }: Outgoing<Wake>): Promise<void> {
    // Counted before it starts, so that a turn which a restart cut short is not run twice.
    this.#queue.failed(id, "begun", Date.now());
    let words = "";
    let trouble: string | undefined;
    try {
      if (attempts > 0) throw new Error("the gateway restarted");
      if (this.#isOpen(wake) && !(await this.#branchFollows(wake))) words = await this.#ask(wake);
    } catch (error) {
      trouble = `The orchestrator failed: ${reportError(error).message}`;
    }
    if (this.#stopped.aborted) return;
    const session = wake.event.sessionId;
    trouble ??= `The orchestrator did not decide.${words ? ` It said: ${oneLine(words, 500)}` : ""}`;
    if (wake.errand === "summary") this.#tell(id, session, words ? [{ kind: "prose", text: words }] : []);
    else if (this.#isOpen(wake)) await this.#handOver(id, wake, trouble);
  }

  async #ask({ errand, event, agentSessionKey: sessionKey, deadline }: Wake): Promise<string> {
    const { store, host } = this.#plugin;
    const timeoutMs = deadline - Date.now();
    if (timeoutMs <= 0) throw new Error("it ran out of time");
    const message = briefFor(store, event, store.sessions.get(event.sessionId));
    const turn = { sessionKey, message, deliver: false, disableTools: errand === "summary" } as const;
    const over = new AbortController();
    wokenFor(store).set(sessionKey, event.sessionId);
    try {
      const result = await Promise.race([
        host.runtime.subagent.run(turn).then(({ runId }) => host.runtime.subagent.waitForRun({ runId, timeoutMs })),
        sleep(timeoutMs, undefined, { signal: AbortSignal.any([over.signal, this.#stopped]) }),
      ]);
      if (result?.status !== "ok") throw new Error(result?.error ?? "it ran out of time");
      return cut(maskText(result.terminalReply?.text ?? ""), MAX_SUMMARY);
    } finally {
      over.abort();
      wokenFor(store).delete(sessionKey);
    }
  }

  /** A job whose branch is dealt with unasked is summed up once, with the merge or the pull request. */
  async #branchFollows({ event }: Wake): Promise<boolean> {
    const { sessions, journal } = this.#plugin.store;
    if (event.type !== "finished" || event.outcome !== "completed") return false;
    const { id, worktree } = sessions.get(event.sessionId);
    if (!worktree || worktree.strategy === "manual" || worktree.strategy === "ask") return false;
    const diff = await invoke("diff", { session: id, stat: true }, this.#plugin.context()).catch(() => undefined);
    const hasChanges = Boolean((diff as { changes: { files: unknown[] } } | undefined)?.changes.files.length);
    return hasChanges || journal.read({ sessionId: id, after: event.seq, types: ["worktree"] }).length > 0;
  }

  /** Whether the matter still lies with the orchestrator. */
  #isOpen({ errand, event }: Wake): boolean {
    const { sessions, journal } = this.#plugin.store;
    if (errand === "summary") return true;
    const { prompt } = sessions.get(event.sessionId);
    if (event.type === "prompt") return prompt?.id === event.prompt.id && prompt.audience === "orchestrator";
    return journal.read({ sessionId: event.sessionId, after: event.seq, types: [event.type, "user"] }).length === 0;
  }

  async #handOver(id: string, { event }: Wake, reason: string): Promise<void> {
    if (event.type === "prompt")
      await this.#plugin.run("escalate", { session: event.sessionId, prompt: event.prompt.id, reason });
    else if ("blocks" in event) this.#tell(id, event.sessionId, [line(maskText(reason), "attention"), ...event.blocks]);
  }

  #tell(id: string, sessionId: string, blocks: Block[]): void {
    const session = this.#plugin.store.sessions.get(sessionId);
    const route = routeOf(session, this.#plugin.settings);
    this.#outbox.post(() => {
      this.#queue.delete(id);
      return route ? [{ route, session, rank: "outcome", blocks }] : [];
    });
  }
}
