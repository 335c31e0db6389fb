import { relative } from "node:path";
import * as z from "zod/mini";
import type { JournalEvent } from "../../../core/events.ts";
import type { Session } from "../../../core/session.ts";
import { cut } from "../../../core/text.ts";
import { activityIn } from "../../../digest/activity.ts";
import { standingOf, VERDICTS } from "../../../digest/verdict.ts";
import type { Store } from "../../../store/store.ts";
import { referenceTo } from "../../sessions/names.ts";
import { costOf, costSchema } from "../../sessions/usage.ts";

const LAST_WORDS = 600;
const MAX_FILES = 200;

export const sessionDigest = z.object({
  id: z.string(),
  name: z.string(),
  verdict: z.enum(VERDICTS),
  reason: z.nullable(z.string()),
  /** What a person has to do, as typed after `acc`. */
  next: z.nullable(z.string()),
  hasNews: z.boolean(),
  tasks: z.object({ done: z.array(z.string()), left: z.array(z.string()) }),
  files: z.array(z.string()),
  fileCount: z.int(),
  failedCommands: z.array(z.object({ command: z.string(), lastLine: z.string() })),
  decisions: z.array(z.string()),
  leftOut: z.int(),
  lastWords: z.nullable(z.string()),
  /** For the whole session. */
  cost: costSchema,
});
export type SessionDigest = z.output<typeof sessionDigest>;

export interface Period {
  /** It covers the events after this `seq`, up to `through`. */
  after: number;
  through: number;
  /** The files that git says have changed. Without them, only those that the agent's own tools wrote are known. */
  changed: string[] | null;
  /** An agent that has done nothing since this time is quiet. */
  activeSince: number;
}

export function gather(store: Store, session: Session, period: Period): SessionDigest {
  const { journal } = store;
  const { id: sessionId, cwd } = session;
  const begun = period.after > 0 ? callsOpenAt(store, sessionId, period.after) : [];
  const events = journal.each({ sessionId, after: period.after, before: period.through + 1 });
  const { any, written, ...activity } = activityIn(events, begun);

  const files = period.changed ?? written.map((path) => (path.startsWith(`${cwd}/`) ? relative(cwd, path) : path));

  const finished = journal.last(sessionId, "finished");
  const [latest] = journal.tail({ sessionId, types: ["user", "assistant", "tool", "tool_result"], limit: 1 });
  const isLatest =
    finished && finished.seq > (journal.last(sessionId, "user")?.seq ?? 0) && session.state !== "working";
  const active = (latest ? Date.parse(latest.time) : session.createdAt) >= period.activeSince;
  const [words] = journal.tail({
    sessionId,
    types: ["assistant"],
    after: period.after,
    before: period.through + 1,
    limit: 1,
  });
  const titles = (done: boolean): string[] =>
    session.tasks.filter(({ status }) => (status === "completed") === done).map(({ title }) => title);
  return {
    id: sessionId,
    name: session.name,
    ...standingOf({ ...session, name: referenceTo(store, session) }, isLatest ? finished : undefined, active),
    hasNews: any || files.length + activity.decisions.length > 0,
    tasks: { done: titles(true), left: titles(false) },
    files: files.slice(0, MAX_FILES),
    fileCount: files.length,
    ...activity,
    lastWords: words?.type === "assistant" ? shortened(words.text.trim()) : null,
    cost: costOf(store.usage.byModel(sessionId)),
  };
}

/** The last `seq` before `time`. The journal is in order of time, so halving finds it. */
export function seqAt({ journal }: Store, time: number): number {
  let [low, high] = [0, journal.head()];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    const [next] = journal.read({ after: middle, limit: 1 });
    if (next && Date.parse(next.time) < time) low = next.seq;
    else high = middle;
  }
  return low;
}

/** A long command begins in one period and fails in the next. */
function callsOpenAt(store: Store, sessionId: string, seq: number): JournalEvent[] {
  return store.journal.tail({ sessionId, before: seq + 1, types: ["tool", "prompt"], limit: 20 });
}

function shortened(text: string): string {
  return text.length > LAST_WORDS ? `${cut(text, LAST_WORDS)}…` : text;
}
