import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { desk } from "./calling.ts";

const settingsOf = (config) => desk(config).context().settings;

test.each([
  ["a byte order mark and CRLF", '\ufeff{\r\n  "maxSessions": 3\r\n}\r\n\r\n'],
  ["curly quotes", "{“maxSessions”: 3}"],
])("a config with %s reads like a clean one", (_, text) => {
  expect(settingsOf(text)).toEqual(settingsOf({ maxSessions: 3 }));
});

test("an empty file means the defaults, and curly quotes inside a value stay", () => {
  expect(settingsOf("\n")).toMatchObject({ permissionMode: "plan", planApproval: "delegate", maxSessions: 100 });
  expect(settingsOf({ defaultWorkdir: "/a “b”" }).defaultWorkdir).toBe("/a “b”");
});

test.each([
  [{ maxSession: 3 }, 'There is no "maxSession". Did you mean maxSessions?'],
  [
    { harnesses: { codex: { defaultmodel: "m" } } },
    'There is no "harnesses.codex.defaultmodel". Did you mean defaultModel?',
  ],
  [{ maxSessions: "3" }, '"maxSessions" must be a number, not "3".'],
  [{ maxSessions: 0 }, '"maxSessions" must be more than 0, not 0.'],
  [{ planApproval: "never" }, '"planApproval" must be one of ask, delegate, approve, not "never".'],
  ['{"maxSessions": 3,}', "is not JSON"],
  [Buffer.from("\ufeff{}", "utf16le"), "is not JSON"],
])("a wrong config is refused by its key: %j", (config, message) => {
  expect(() => settingsOf(config)).toThrow(message);
});

test("the plugin's config overrides the file's, key by key", () => {
  const { store, context } = desk({ maxSessions: 3, harnesses: { codex: { allowedModels: ["a"] } } });
  store.records("settings").set("plugin", { harnesses: { codex: { defaultModel: "a" } } });
  expect(context().settings).toMatchObject({
    maxSessions: 3,
    harnesses: { codex: { allowedModels: ["a"], defaultModel: "a" } },
  });
});

test.each([
  ['{"plugins": {"entries": {"paneward": {"enabled": true}}}}', 5],
  ["{ plugins: { $include: 'plugins.json5' } }", 5],
  ['{"plugins": {"entries": {"paneward": {"enabled": false}}}}', 3],
  [undefined, 3],
])("with %s as OpenClaw's config, the plugin's holds or not", (text, maxSessions) => {
  const { store, context } = desk({ maxSessions: 3 });
  const file = join(store.dir, "openclaw.json");
  if (text) writeFileSync(file, text);
  store.records("settings").set("plugin", { maxSessions: 5 });
  store.records("settings").set("host-config", file);
  expect(context().settings).toMatchObject({ maxSessions });
});

test("a broken config keeps nobody from looking or stopping", async () => {
  const { add, call } = desk("{");
  add();
  expect(await call("status")).toMatchObject({ state: "suspended" });
  expect(await call("stop")).toMatchObject({ state: "ended" });
});
