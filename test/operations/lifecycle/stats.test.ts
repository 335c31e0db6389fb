import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { desk } from "../calling.ts";

const tokens = { input: 1000, output: 2000, cacheRead: 10_000, cacheWrite: 4000 };

test("cost is the harness's own figure, else the table's, else unpriced; a response counts once", async () => {
  const { add, call, store } = desk();
  const [own, listed, unknown] = ["opencode", "claude-code", "codex"].map((harness) => add({ harness }));
  store.usage.record(own.id, { responseId: "r", model: "anthropic/claude-haiku-4-5", tokens, usd: 0.5 });
  for (const output of [1, 2000]) {
    store.usage.record(listed.id, { responseId: "r", model: "claude-haiku-4-5", tokens: { ...tokens, output } });
  }
  store.usage.record(unknown.id, { responseId: "r", model: "made-up-model", tokens });

  // Haiku 4.5 costs $1, $5, $0.10 and $1.25 for a million tokens of these kinds.
  const expected = (1000 * 1 + 2000 * 5 + 10_000 * 0.1 + 4000 * 1.25) / 1e6;
  expect((await call("status", { session: listed.name })).usage).toMatchObject({
    tokens,
    usd: expect.closeTo(expected, 6),
  });
  const { total, groups } = await call("stats", { by: "harness" });
  expect(groups[0].rows).toMatchObject([
    { key: "opencode", usd: 0.5 },
    { key: "claude-code", usd: expect.closeTo(expected, 6), responses: 1 },
    { key: "codex", usd: null },
  ]);
  expect(total).toMatchObject({ sessions: 3, usd: expect.closeTo(0.5 + expected, 6), unpriced: ["made-up-model"] });
});

test("a price in the settings counts for as long as it stands there", async () => {
  const { add, call, dir, store } = desk({ modelPrices: { "made-up-model": { input: 1, output: 10, cacheRead: 0 } } });
  store.usage.record(add().id, { responseId: "r", model: "made-up-model", tokens });
  expect((await call("stats")).total.usd).toBeCloseTo((1000 + 20_000 + 0 + 4000) / 1e6, 6);
  writeFileSync(join(dir, "config.json"), "{}");
  expect((await call("stats")).total.usd).toBeNull();
});
