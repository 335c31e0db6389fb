import { constants } from "node:os";
import { SESSION_VARIABLE } from "../core/session.ts";
import type { Store } from "../store/store.ts";
import { type Process, processTree } from "../system/processes.ts";
import type { Snapshot } from "../tmux/pane.ts";
import { dropPrompt } from "./belief.ts";
import type { Ledger } from "./ledger.ts";

export interface Ending {
  into: "ended" | "suspended";
  reason: string;
  crashed?: boolean;
  lastLines?: string;
}

/** Why a pane that nobody asked to end is over. `death` is null if it is gone altogether. */
export function unaskedEnding(death: Snapshot["death"], ready: boolean, wasWatched: boolean): Ending {
  if (!death) {
    return wasWatched
      ? { into: "ended", crashed: true, reason: "Its pane or tmux server was killed." }
      : { into: "suspended", crashed: true, reason: "Its pane and its watcher were gone, as after a reboot." };
  }
  const signal = Object.entries(constants.signals).find(([, number]) => String(number) === death.signal)?.[0];
  // tmux 3.2 does not say which signal it was.
  const how =
    death.status === null
      ? `was killed by ${signal ?? death.signal ?? "a signal"}`
      : `exited with status ${death.status}`;
  if (!ready) return { into: "ended", reason: `The harness ${how} before it was ready.` };
  if (death.status === 0) return { into: "ended", reason: "The harness was quit in its pane." };
  return { into: "ended", crashed: true, reason: `The harness ${how}.` };
}

/** Everything that a session's pane has started. Watchers of the sessions that it launched are not its own. */
export function processesOf(store: Store, sessionId: string, root: number | null): Process[] {
  const watchers = store.sessions.live().flatMap(({ watcherPid }) => watcherPid ?? []);
  return processTree(root, `${SESSION_VARIABLE}=${sessionId}`, [process.pid, ...watchers]);
}

/** Records that the session has no pane any more. What has not been typed waits for a resume, if one will come. */
export function recordEnding(ledger: Ledger, { into, reason, crashed = false, lastLines }: Ending): void {
  const { inbox } = ledger.store;
  const resumable = into === "suspended" || crashed;
  ledger.commit(() => {
    for (const request of inbox.open(ledger.id)) {
      const { intent, status } = request;
      if (intent.kind === "exit" || request.id === ledger.memory.echoed) ledger.mark(request, "delivered");
      else if (status === "typing" || status === "queued") ledger.mark(request, "unconfirmed", reason);
      else if (resumable && intent.kind === "message") {
        inbox.saveCheckpoint(request.id, null);
        ledger.mark(request, "pending", request.reason);
      } else ledger.mark(request, "refused", reason);
    }
    if (!resumable) dropPrompt(ledger, "dropped, as the session ended");
    else if (ledger.session().prompt?.kind === "dialog") dropPrompt(ledger, "closed with its pane");
    ledger.update({ state: into, reason, crashed, pane: null, watcherPid: null, background: null, pausedUntil: null });
    ledger.emit(into === "ended" ? { type: "ended", reason, lastLines } : { type: "suspended", reason });
  });
}
