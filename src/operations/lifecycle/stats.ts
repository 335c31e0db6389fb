import * as z from "zod/mini";
import { type Block, line } from "../../core/document.ts";
import { defaulted, optional } from "../../core/schema.ts";
import { SESSION_STATES } from "../../core/session.ts";
import { counted } from "../../core/text.ts";
import { defineOperation } from "../operation.ts";
import { costOf, costShape, formatCost, formatLimit, formatTokens } from "../sessions/usage.ts";
import { adoptPrices, priceModels } from "./prices.ts";

const GROUPINGS = ["day", "harness", "repository", "model", "session"] as const;
const groupSchema = z.object({ key: z.string(), sessions: z.number(), ...costShape() });

export default defineOperation({
  input: z.strictObject({
    days: defaulted("How many days to cover, today included.", z.int().check(z.positive(), z.maximum(36_500)), 30),
    by: optional("Group by this alone. Unset, it is by day, harness and repository.", z.enum(GROUPINGS)),
  }),
  output: z.object({
    days: z.number(),
    total: groupSchema,
    groups: z.array(z.object({ by: z.enum(GROUPINGS), rows: z.array(groupSchema) })),
    limits: z.array(
      z.object({ harness: z.string(), minutes: z.number(), usedPercent: z.number(), resetsAt: z.number() }),
    ),
  }),
  examples: ["stats", "stats --days 7 --by model"],
  async run({ days, by }, { store, settings }) {
    const start = new Date();
    start.setHours(-24 * (days - 1), 0, 0, 0);
    adoptPrices(store, settings);
    await priceModels(store, store.usage.unpricedModels());
    const totals = store.usage.since(start.getTime());
    const summed = (key: string, rows: typeof totals): z.output<typeof groupSchema> => ({
      key,
      sessions: new Set(rows.map(({ sessionId }) => sessionId)).size,
      ...costOf(rows),
    });
    const groups = (by ? [by] : GROUPINGS.slice(0, 3)).map((grouping) => {
      const rows = [...Map.groupBy(totals, (total) => total[grouping])].map(([key, each]) => summed(key, each));
      rows.sort((a, b) => (grouping === "day" ? b.key.localeCompare(a.key) : (b.usd ?? 0) - (a.usd ?? 0)));
      return { by: grouping, rows };
    });
    const reporting = store.sessions
      .inStates([...SESSION_STATES], { limit: 50, since: start.getTime() })
      .filter(({ limits }) => limits.length > 0)
      .sort((a, b) => a.updatedAt - b.updatedAt);
    const limits = [...new Map(reporting.map(({ harness, limits }) => [harness, limits]))].flatMap(
      ([harness, windows]) =>
        windows.filter(({ resetsAt }) => resetsAt > Date.now()).map((window) => ({ harness, ...window })),
    );
    return { days, total: summed("total", totals), groups, limits };
  },
  present({ days, total, groups, limits }) {
    if (total.responses === 0) return [line(`Nothing was used in the last ${counted(days, "day")}.`)];
    const tables = groups.map(
      ({ by, rows }): Block => ({
        kind: "table",
        head: [by.replace(/^./, (first) => first.toUpperCase()), "Sessions", "In", "Out", "Cached", "Cost"],
        rows: rows.map(({ key, sessions, tokens, ...cost }) => [
          key,
          String(sessions),
          ...[tokens.input, tokens.output, tokens.cacheRead + tokens.cacheWrite].map(formatTokens),
          formatCost(cost),
        ]),
      }),
    );
    return [
      line(`The last ${counted(days, "day")}: ${counted(total.sessions, "session")}, ${formatCost(total)}`, "heading"),
      ...tables,
      ...(total.unpriced.length > 0
        ? [line(`No price is known for ${total.unpriced.join(", ")}. Give one in the setting modelPrices.`, "muted")]
        : []),
      ...limits.map((limit) => line(`${limit.harness}: ${formatLimit(limit)}`)),
    ];
  },
});
