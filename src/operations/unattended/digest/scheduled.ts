import type { Block } from "../../../core/document.ts";
import type { Route } from "../../../core/session.ts";
import { nextDigestTime } from "../../../digest/schedule.ts";
import type { Records } from "../../../store/records.ts";
import type { Context } from "../../operation.ts";
import { overviewBlocks } from "./blocks.ts";
import type { SessionDigest } from "./gather.ts";
import { overview } from "./overview.ts";

/** One for each chat, and one for callers that have none. */
interface Schedule {
  every: string;
  route?: Route;
  since: number;
  nextAt: number;
  /** How the sessions stood in the last one that went out. */
  told?: string;
}

function schedules({ store }: Context): Records<Schedule> {
  return store.records("digest-schedule");
}

/** Schedules the all-sessions digest for the caller's chat, and returns when it is next due. Null ends it. */
export function scheduleOverview(context: Context, every: string | null): number | null {
  const { route } = context.caller;
  const key = JSON.stringify([route?.channel, route?.accountId, route?.to, route?.threadId]);
  if (every === null) {
    schedules(context).delete(key);
    return null;
  }
  const nextAt = nextDigestTime(every);
  schedules(context).set(key, { every, route, since: Date.now(), nextAt });
  return nextAt;
}

/** Queues the digests that are due for their chats. One that has no chat to go to is returned instead. */
export async function sendDueOverviews(context: Context): Promise<{ since: number; sessions: SessionDigest[] } | null> {
  const { store } = context;
  let unsent = null;
  for (const [key, schedule] of schedules(context).entries()) {
    const { every, route, since, nextAt } = schedule;
    const now = Date.now();
    if (now < nextAt) continue;
    const sessions = await overview(context, since);
    const told = JSON.stringify(sessions.filter(({ next }) => next).map(({ id, reason }) => [id, reason]));
    const hasNews = sessions.some((digest) => digest.hasNews);
    // After news, "nothing new" is said once.
    const repeats = !hasNews && told === schedule.told;
    const toChat = route !== undefined || store.locks.isHeld("gateway");
    if (!repeats && !toChat) unsent = { since, sessions };
    store.transaction(() => {
      if (schedules(context).get(key)?.nextAt !== nextAt) return;
      schedules(context).set(key, {
        every,
        route,
        since: now,
        nextAt: nextDigestTime(every),
        told: hasNews ? undefined : told,
      });
      if (repeats || !toChat) return;
      const notices = store.deliveries<{ blocks: Block[]; route?: Route }>("notice");
      notices.add(`digest:${nextAt}:${key}`, null, { blocks: overviewBlocks(sessions, since), route });
    });
    store.bell().ring();
  }
  return unsent;
}
