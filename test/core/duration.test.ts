import * as fc from "fast-check";
import { expect, test } from "vitest";
import { formatDuration, parseDuration } from "../../src/core/duration.ts";

test.each([
  ["90", 90_000],
  ["5m", 300_000],
  [" 5 Min\r\n", 300_000],
  ["1h30m", 5_400_000],
  ["1.5 hours", 5_400_000],
])("%j is %i ms", (text, ms) => expect(parseDuration(text)).toBe(ms));

test.each(["", "0", "0.1ms", "-5m", "5 moons", "1h 30", "m"])("%j is refused", (text) => {
  expect(() => parseDuration(text)).toThrow(/not a duration/);
});

test("what is printed reads back, but for its smallest units", async () => {
  const roundTrip = fc.property(fc.integer({ min: 1, max: 10_000_000 }), (seconds) => {
    const lost = 1 - parseDuration(formatDuration(seconds * 1000)) / (seconds * 1000);
    return lost >= 0 && lost < 1 / 24;
  });
  await fc.assert(roundTrip, { seed: 5 });
});

test("any text gives a positive duration or a usage error", async () => {
  const unit = fc.constantFrom(..."0159.smhd -e");
  const total = fc.property(fc.string({ unit }), (text) => {
    try {
      return parseDuration(text) > 0;
    } catch (error) {
      return error.code === "usage";
    }
  });
  await fc.assert(total, { seed: 5, numRuns: 2000 });
});
