import * as z from "zod/mini";
import { line } from "../../core/document.ts";
import { formatAge } from "../../core/duration.ts";
import { defaulted, optional } from "../../core/schema.ts";
import { SESSION_STATES, type Session, type SessionState } from "../../core/session.ts";
import { counted, oneLine } from "../../core/text.ts";
import { DAY_MS } from "../../core/time.ts";
import { awaitsDecision } from "../../core/worktree.ts";
import type { Store } from "../../store/store.ts";
import { defineOperation } from "../operation.ts";
import { ensureWatcher } from "../revive.ts";
import { failureOf } from "./failure.ts";
import { costOf, costSchema, formatCost } from "./usage.ts";
import { sessionShape, viewOf } from "./view.ts";

const ORDER: SessionState[] = ["waiting", "working", "starting", "paused", "idle", "suspended", "ended"];
/** Sessions that ended longer ago are listed only when asked for. */
const RECENT_MS = DAY_MS;
const MOST_COUNTED = 100;

export default defineOperation({
  input: z.strictObject({
    all: optional("Also sessions that ended more than a day ago.", z.boolean()),
    state: optional("Only sessions in this state.", z.enum(SESSION_STATES)),
    limit: defaulted("How many suspended and ended sessions to show.", z.int().check(z.positive()), 20),
  }),
  output: z.lazy(() =>
    z.object({
      sessions: z.array(z.object({ ...sessionShape(), needs: z.nullable(z.string()), usage: costSchema })),
      /** How many are stored and not shown, counted up to 100. */
      more: z.number(),
    }),
  ),
  examples: ["list", "list --all --limit 100", "list --state waiting --json"],
  async run({ all, state, limit }, context) {
    const { sessions, usage } = context.store;
    const live = await Promise.all(
      sessions.live().map((session) => ensureWatcher(context, session).catch(() => session)),
    );
    const since = all || state ? 0 : Date.now() - RECENT_MS;
    const resting = [...sessions.inStates(["suspended"], { limit }), ...sessions.inStates(["ended"], { limit, since })];
    const shown = [...new Map([...live, ...resting].map((session) => [session.id, session])).values()]
      .filter((session) => !state || session.state === state)
      .map((session) => ({
        ...viewOf(session),
        needs: needsOf(context.store, session),
        usage: costOf(usage.byModel(session.id)),
      }))
      .sort((a, b) => Number(!a.needs) - Number(!b.needs) || ORDER.indexOf(a.state) - ORDER.indexOf(b.state));
    const unshown = (["suspended", "ended"] as const)
      .filter((each) => !state || each === state)
      .map((each) => sessions.count(each, limit + MOST_COUNTED) - shown.filter((one) => one.state === each).length);
    return {
      sessions: shown,
      more: Math.min(
        MOST_COUNTED,
        unshown.reduce((sum, count) => sum + count, 0),
      ),
    };
  },
  present({ sessions, more }) {
    const rest =
      more > 0
        ? [
            line(
              `${counted(more, "older session")}${more < MOST_COUNTED ? "" : " or more"}: acc list --all --limit ${sessions.length + more}`,
              "muted",
            ),
          ]
        : [];
    if (sessions.length === 0) return [line('No sessions. Start one with: acc launch "your task"'), ...rest];
    const rows = sessions.map(({ name, state, needs, harness, updatedAt, usage, title }) => [
      name,
      state,
      needs ?? "",
      harness,
      formatAge(Date.parse(updatedAt)),
      usage.responses ? formatCost(usage) : "",
      oneLine(title, 50),
    ]);
    return [{ kind: "table", head: ["Name", "State", "Needs", "Agent", "For", "Cost", "Task"], rows }, ...rest];
  },
});

function needsOf(store: Store, session: Session): string | null {
  const { prompt, worktree, state } = session;
  if (prompt && prompt.audience !== "paneward") return prompt.kind;
  if (awaitsDecision(worktree)) return "merge decision";
  return state !== "ended" && failureOf(store, session) ? "failed" : null;
}
