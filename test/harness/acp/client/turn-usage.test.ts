import { expect, test } from "vitest";
import { agentFor } from "../../../../src/harness/acp/agents.ts";
import { turnMeter } from "../../../../src/harness/acp/client/turn-usage.ts";

const RESPONSE = { input: 1200, output: 70, cacheRead: 3000, cacheWrite: 0 };

test("Copilot's running total, with cached tokens in its input, gives each turn's own", () => {
  const meter = turnMeter(agentFor("copilot"));
  const total = (n) => ({ inputTokens: 4200 * n, outputTokens: 70 * n, cachedReadTokens: 3000 * n });
  expect([total(1), total(2), total(1)].map(meter)).toEqual([RESPONSE, RESPONSE, RESPONSE]);
});

test("OpenCode's figures are the turn's, and Kilo Code's, which are only its last response's, are not used", () => {
  const usage = { inputTokens: 1200, outputTokens: 70, cachedReadTokens: 3000 };
  expect([usage, usage].map(turnMeter(agentFor("opencode-acp")))).toEqual([RESPONSE, RESPONSE]);
  expect(turnMeter(agentFor("kilocode"))(usage)).toBeUndefined();
});
