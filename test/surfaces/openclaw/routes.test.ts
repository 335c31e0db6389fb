import { expect, test } from "vitest";
import { settingsSchema } from "../../../src/core/settings/index.ts";
import { commandRoute, conversationOf, routeOf } from "../../../src/surfaces/openclaw/routes.ts";

const route = (project: string, settings: object, origin = {}) =>
  routeOf({ project, origin }, settingsSchema.parse(settings));

test("the launching chat comes first, then notify, the deepest folder and the fallback", () => {
  const settings = {
    agentChannels: { "/src": "slack|C1", "/src/shop/": "telegram | bot | -100 | 7" },
    fallbackChannel: "telegram|bot|42",
  };
  const notify = { channel: "feishu", to: 9 };
  const own = { channel: "discord", to: "channel:5" };
  expect(route("/src/shop", { ...settings, notify }, { route: own })).toEqual(own);
  expect(route("/src/shop", { ...settings, notify })).toEqual({ channel: "feishu", to: "9" });
  expect(route("/src/shop", settings)).toEqual({ channel: "telegram", accountId: "bot", to: "-100", threadId: "7" });
  expect(route("/src/shopping", settings)).toEqual({ channel: "slack", to: "C1" });
  expect(route("/elsewhere", settings)).toEqual({ channel: "telegram", accountId: "bot", to: "42" });
  expect(route("/elsewhere", {})).toBeUndefined();
});

test("an address without a chat is refused with its form", () => {
  expect(settingsSchema.safeParse({ fallbackChannel: "telegram" }).error?.message).toContain("channel|chat");
});

test("a conversation has one name however the host spells it, and topics and accounts differ", () => {
  const name = (to: string, more = {}) => conversationOf({ channel: "telegram", to, ...more });
  const topic = name("telegram:-100", { threadId: "5", accountId: "default" });
  expect([name("telegram:-100:topic:5"), name("telegram:group:-100:topic:5"), name("-100", { threadId: "5" })]).toEqual(
    [topic, topic, topic],
  );
  expect(new Set([topic, name("-100"), name("-100:topic:6"), name("-100:topic:5", { accountId: "b" })]).size).toBe(4);
});

test.each([
  ["discord:7", "user:7"],
  ["discord:channel:9", "channel:9"],
  ["discord:group:9", "channel:9"],
])("a slash command from %s is answered in %s", (from, to) => {
  expect(commandRoute({ channel: "discord", from, to: "slash:7", commandBody: "/acc" })).toEqual({
    channel: "discord",
    to,
  });
});
