import { type Block, line } from "../../../core/document.ts";
import { formatDuration } from "../../../core/duration.ts";
import type { JournalEvent, Report } from "../../../core/events.ts";
import type { Session } from "../../../core/session.ts";
import { awaitsDecision } from "../../../core/worktree.ts";
import { promptBlocks } from "../../../render/prompt.ts";
import type { Store } from "../../../store/store.ts";
import type { Context } from "../../operation.ts";
import { checksId, confirmationBlocks } from "../goal/checks.ts";

interface Decision {
  id: string;
  since: number;
  blocks: Block[];
}

/** Repeats each decision that has waited long, once. Returns the sessions' names. */
export function remind({ store, settings }: Context): string[] {
  const reminded = store.records<true>("reminded");
  const waiting = [
    ...store.sessions.live(),
    ...store.sessions.inStates(["suspended"]),
    ...store.sessions.withWorktrees().filter(({ state }) => state === "ended"),
  ];
  const names: string[] = [];
  for (const session of waiting) {
    for (const { id, since, blocks } of decisionsOf(store, session)) {
      const [key, waited] = [`${session.id}:${id}`, Date.now() - since];
      if (waited < settings.remindAfterSec * 1000 || reminded.get(key)) continue;
      const heading = line(
        `Reminder: ${session.name} has been waiting for you for ${formatDuration(waited)}`,
        "attention",
      );
      store.transaction(() => {
        reminded.set(key, true, session.id);
        store.journal.append(session.id, { type: "reminder", blocks: [heading, ...blocks], urgent: true });
      });
      names.push(session.name);
    }
  }
  return names;
}

function* decisionsOf({ journal }: Store, session: Session): Generator<Decision> {
  const { id: sessionId, name, prompt, worktree, unattended: run } = session;
  const lastReport = (type: "goal" | "worktree", kind: string): (JournalEvent & Report) | undefined =>
    (journal.tail({ sessionId, types: [type], limit: 20 }) as (JournalEvent & Report)[]).findLast(
      ({ data }) => data?.kind === kind,
    );

  const asked =
    prompt && prompt.audience !== "paneward" && session.state !== "ended" && journal.last(sessionId, "prompt");
  if (asked) yield { id: prompt.id, since: Date.parse(asked.time), blocks: promptBlocks(prompt, name) };

  const checks = run?.ending ? [] : (run?.goal?.unconfirmed ?? []);
  const request = checks.length > 0 && lastReport("goal", "confirmation");
  if (request)
    yield { id: checksId(checks), since: Date.parse(request.time), blocks: confirmationBlocks(session, checks) };

  const offer = awaitsDecision(worktree) && lastReport("worktree", "decision");
  if (offer) yield { id: String(offer.seq), since: Date.parse(offer.time), blocks: offer.blocks };
}
