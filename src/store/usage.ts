import type { ResponseUsage, Tokens } from "../core/usage.ts";
import type { Database } from "./database.ts";

export interface UsageTotal extends Tokens {
  model: string;
  responses: number;
  /** Null when neither the harness nor the price table knows the model. */
  usd: number | null;
}

/** Prices are `price` records, keyed by model. A null one makes the whole expression null. */
const TOTALS = `model, count(*) AS responses, sum(input) AS input, sum(output) AS output,
  sum(cache_read) AS cacheRead, sum(cache_write) AS cacheWrite,
  sum(coalesce(usd, (
    input * (price.value ->> '$.perMillion.input') + output * (price.value ->> '$.perMillion.output')
    + cache_read * (price.value ->> '$.perMillion.cacheRead') + cache_write * (price.value ->> '$.perMillion.cacheWrite')
  ) / 1e6)) AS usd
  FROM usage LEFT JOIN records price ON price.kind = 'price' AND price.key = model`;

const PRICED = "SELECT key FROM records WHERE kind = 'price'";

/** Tokens and cost, one row for each model response. */
export class Usage {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  record(sessionId: string, { responseId, model, tokens, usd, subagent }: ResponseUsage): void {
    this.#db.run(
      `INSERT OR REPLACE INTO usage
       (response_id, session_id, time, model, subagent, input, output, cache_read, cache_write, usd)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      responseId,
      sessionId,
      Date.now(),
      model,
      subagent ? 1 : 0,
      tokens.input,
      tokens.output,
      tokens.cacheRead,
      tokens.cacheWrite,
      usd ?? null,
    );
  }

  byModel(sessionId: string): UsageTotal[] {
    return this.#db.all(`SELECT ${TOTALS} WHERE usage.session_id = ? GROUP BY model`, sessionId);
  }

  /** Totals for each local day, session and model. */
  since(time: number): (UsageTotal & Record<"day" | "sessionId" | "session" | "harness" | "repository", string>)[] {
    return this.#db.all(
      `SELECT totals.*, name AS session, data ->> 'harness' AS harness, data ->> 'project' AS repository FROM (
         SELECT date(time / 1000, 'unixepoch', 'localtime') AS day, usage.session_id AS sessionId, ${TOTALS}
         WHERE time >= ? GROUP BY day, usage.session_id, model
       ) totals JOIN sessions ON sessions.id = sessionId`,
      time,
    );
  }

  /** The models that had no price when they were looked up. A newer release's table may have one. */
  unpricedModels(): string[] {
    return this.#models(`model NOT IN (${PRICED} AND value ->> 'perMillion' IS NOT NULL)`);
  }

  /** A session's models that the price table has not been asked about. With `since`, only newer responses are read. */
  modelsNotLookedUp(sessionId: string, since = 0): string[] {
    // The plus makes SQLite go by the index on time.
    return this.#models(
      `${since ? "+" : ""}session_id = ? AND time >= ? AND model NOT IN (${PRICED})`,
      sessionId,
      since,
    );
  }

  /** How many tokens the main conversation held after its latest response. */
  contextTokens(sessionId: string): number | null {
    const row = this.#db.get<{ tokens: number }>(
      `SELECT input + output + cache_read + cache_write AS tokens FROM usage
       WHERE rowid = (SELECT max(rowid) FROM usage WHERE session_id = ? AND NOT subagent)`,
      sessionId,
    );
    return row?.tokens ?? null;
  }

  #models(condition: string, ...values: (string | number)[]): string[] {
    return this.#db
      .all<{ model: string }>(`SELECT DISTINCT model FROM usage WHERE ${condition}`, ...values)
      .map(({ model }) => model);
  }
}
