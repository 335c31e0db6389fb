import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { nextDigestTime } from "../../src/digest/schedule.ts";

const at = (day, hour, minute) => new Date(2027, 0, day, hour, minute).getTime();

beforeEach(() => void vi.useFakeTimers({ now: at(8, 22, 3), toFake: ["Date"] }));
afterEach(() => void vi.useRealTimers());

test.each([
  ["5m", at(8, 22, 8)],
  ["1 Hour 30 min", at(8, 23, 33)],
  ["*/5 * * * *", at(8, 22, 5)],
  ["0 8 * * *", at(9, 8, 0)],
  [" 0\u00a08  * *  MON-FRI\r\n", at(11, 8, 0)],
  ["3 22 * * *", at(9, 22, 3)],
])("%j is next due when it should be", (every, time) => expect(nextDigestTime(every)).toBe(time));

test.each(["", "often", "0", "5", "61 * * * *", "* * *", "0 0 31 2 *"])("%j is refused with an example", (every) => {
  expect(() => nextDigestTime(every)).toThrow(
    expect.objectContaining({ code: "usage", hint: expect.stringContaining("5m") }),
  );
});
