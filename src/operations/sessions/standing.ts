import * as z from "zod/mini";
import { type Block, line } from "../../core/document.ts";
import { formatDuration } from "../../core/duration.ts";
import type { Report } from "../../core/events.ts";
import { isLive, type Session, stateSentence } from "../../core/session.ts";
import { counted, formatTime } from "../../core/text.ts";
import { describeRun } from "../../core/unattended.ts";
import type { Price } from "../../core/usage.ts";
import { awaitsDecision } from "../../core/worktree.ts";
import { clippedCode } from "../../render/clip.ts";
import { promptBlocks } from "../../render/prompt.ts";
import { taskBlocks } from "../../render/tool-call.ts";
import type { Store } from "../../store/store.ts";
import { callbacksIn } from "../../watcher/duties/callbacks.ts";
import { failureOf } from "./failure.ts";
import { costOf, costShape, formatCost, formatLimit, formatTokens } from "./usage.ts";
import { agentLine, sessionShape, viewOf } from "./view.ts";

/** All there is to say of one session. */
export const standingSchema = z.lazy(() =>
  z.object({
    ...sessionShape(),
    durationMs: z.number(),
    /** Why its last turn failed, if it did. */
    failure: z.nullable(z.string()),
    /** What its pane showed last, if the harness failed or died. */
    lastLines: z.nullable(z.string()),
    usage: z.object({
      ...costShape(),
      byModel: z.array(z.object({ model: z.string(), ...costShape() })),
      contextTokens: z.nullable(z.number()),
      contextWindow: z.nullable(z.number()),
      limits: z.array(z.object({ minutes: z.number(), usedPercent: z.number(), resetsAt: z.number() })),
    }),
    /** How far a forced run or a goal has got, or why it stopped. */
    run: z.nullable(z.string()),
    /** What was last put to the person about a finished branch, while that waits for a decision. */
    decision: z.nullable(z.array(z.looseObject({ kind: z.string() }) as unknown as z.ZodMiniType<Block>)),
    /** Messages that the agent has not read yet. */
    inbox: z.array(z.object({ status: z.string(), reason: z.nullable(z.string()) })),
    callbacks: z.array(
      z.object({ origin: z.string(), status: z.string(), attempts: z.number(), error: z.nullable(z.string()) }),
    ),
  }),
);

export type Standing = z.output<typeof standingSchema>;

export async function standingOf(store: Store, session: Session): Promise<Standing> {
  const { id, model } = session;
  const unknown = store.usage.modelsNotLookedUp(id);
  if (unknown.length > 0) await (await import("../lifecycle/prices.ts")).priceModels(store, unknown);
  const totals = store.usage.byModel(id);
  const listedWindow = (name: string): number | undefined => store.records<Price>("price").get(name)?.contextWindow;
  return {
    ...viewOf(session),
    durationMs: (isLive(session) ? Date.now() : session.updatedAt) - session.createdAt,
    failure: failureOf(store, session),
    lastLines: (session.state === "ended" && store.journal.last(id, "ended")?.lastLines) || null,
    usage: {
      ...costOf(totals),
      byModel: totals.map((total) => ({ model: total.model, ...costOf([total]) })),
      contextTokens: store.usage.contextTokens(id),
      contextWindow: session.contextWindow ?? listedWindow(model ?? "") ?? null,
      limits: session.limits,
    },
    run: session.unattended && describeRun(session.unattended),
    decision: awaitsDecision(session.worktree) ? lastDecision(store, id) : null,
    inbox: store.inbox
      .open(id)
      .flatMap(({ intent, status, reason }) => (intent.kind === "message" ? [{ status, reason }] : [])),
    callbacks: callbacksIn(store)
      .ofSession(id)
      .map(({ payload, status, attempts, error }) => ({ origin: payload.origin, status, attempts, error })),
  };
}

function lastDecision({ journal }: Store, sessionId: string): Block[] | null {
  const reports = journal.tail({ sessionId, types: ["worktree"], limit: 20 }) as Report[];
  return reports.findLast(({ data }) => data?.kind === "decision")?.blocks ?? null;
}

export function presentStanding(standing: Standing): Block[] {
  const { name, state, reason, prompt, worktree, usage, inbox, pausedUntil, background } = standing;
  const { tokens, contextTokens, contextWindow } = usage;
  const fill =
    contextWindow && contextTokens
      ? ` of ${formatTokens(contextWindow)} (${Math.round((100 * contextTokens) / contextWindow)}%)`
      : "";
  const cached = tokens.cacheRead + tokens.cacheWrite;
  const rows: [string, string | null | false | 0][] = [
    ["Task", standing.title],
    ["Agent", agentLine(standing)],
    ["Folder", standing.cwd],
    ["Branch", worktree && `${worktree.branch} (${worktree.state})`],
    ["Run", standing.run],
    ["Background", background && `a ${background} is still running`],
    ["Time", `${formatDuration(standing.durationMs)}, since ${formatTime(Date.parse(standing.createdAt))}`],
    [
      "Cost",
      usage.responses &&
        `${formatCost(usage)} (${formatTokens(tokens.input)} in, ${formatTokens(tokens.output)} out, ${formatTokens(cached)} cached)`,
    ],
    ...(usage.byModel.length > 1 ? usage.byModel : []).map((each): [string, string] => [
      "",
      `${formatCost(each)} ${each.model}`,
    ]),
    ["Context", contextTokens && `${formatTokens(contextTokens)}${fill}`],
    ...usage.limits.map((limit): [string, string] => ["Limit", formatLimit(limit)]),
    ["Inbox", inbox.length && `${counted(inbox.length, "message")} not read yet. ${inbox[0]?.reason ?? ""}`.trim()],
    ...standing.callbacks.map(({ origin, status, attempts, error }): [string, string] => [
      "Callback",
      `${origin}: ${status}${error ? ` after ${counted(attempts, "attempt")}: ${error}` : ""}`,
    ]),
  ];
  const until = pausedUntil ? ` until ${formatTime(Date.parse(pausedUntil))}` : "";
  return [
    line(`${stateSentence({ name, state })}${until}.${reason ? ` ${reason}` : ""}`, "heading"),
    ...(standing.failure ? [line(`Its job failed: ${standing.failure}`, "bad")] : []),
    ...(standing.lastLines ? clippedCode(standing.lastLines) : []),
    { kind: "fields", rows: rows.filter((row): row is [string, string] => Boolean(row[1])) },
    ...(standing.tasks.length > 0 ? taskBlocks(standing.tasks) : []),
    ...(prompt ? promptBlocks(prompt, name) : (standing.decision ?? [])),
  ];
}
