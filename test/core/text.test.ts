import { execFileSync } from "node:child_process";
import { expect, onTestFinished, test, vi } from "vitest";
import { cut, formatTime, formatUsd, oneLine, shellWord } from "../../src/core/text.ts";

test.each([
  ["UTC", "2027-01-04T09:05Z", "09:05"],
  ["UTC", "2027-01-04T13:00Z", "13:00 UTC"],
  ["Asia/Kolkata", "2027-01-04T20:00Z", "Tue 01:30 UTC+0530"],
  ["UTC", "2027-01-11T09:00Z", "11 Jan 09:00 UTC"],
  ["UTC", "2026-12-01T09:00Z", "1 Dec 2026 09:00"],
])("in %s, %s reads as %s", (zone, time, text) => {
  vi.stubEnv("TZ", zone);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(formatTime(Date.parse(time), Date.parse("2027-01-04T12:00Z"))).toBe(text);
});

test("text is never cut inside a character", () => {
  expect([cut("a😀", 2), oneLine("a\n😀😀", 4)]).toEqual(["a", "a …"]);
});

test("a sum below a cent is not shown as nothing", () => {
  expect([0, 0.0042, 1.5].map(formatUsd)).toEqual(["$0.00", "$0.0042", "$1.50"]);
});

test("a shell reads a quoted word as it was", () => {
  const words = ["a/b.ts", "it's $HOME", "", "*"];
  const printed = execFileSync("sh", ["-c", `printf '%s|' ${words.map(shellWord).join(" ")}`], { encoding: "utf8" });
  expect(printed).toBe(`${words.join("|")}|`);
});
