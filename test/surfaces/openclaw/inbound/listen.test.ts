import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { onCommand, wordsOf } from "../../../../src/surfaces/openclaw/inbound/listen.ts";
import { claimPlainMessage } from "../../../../src/surfaces/openclaw/inbound/plain-message.ts";
import { setFocus } from "../../../../src/surfaces/openclaw/inbound/sender.ts";
import { markShown } from "../../../../src/surfaces/openclaw/shown.ts";
import { storeSession } from "../../../store/samples.ts";
import { openPlugin } from "../rig/plugin.ts";

const route = { channel: "telegram", to: "42" };
const WHOLE_SECOND = Math.ceil(Date.now() / 1000) * 1000;
const UNSEEN = /Nothing was answered/;

beforeEach(() => void vi.useFakeTimers({ toFake: ["Date"], now: WHOLE_SECOND + 500 }));
afterEach(() => void vi.useRealTimers());

async function setUp() {
  const { store, plugin } = await openPlugin();
  return {
    store,
    /** A session whose plan reaches the chat `delay` milliseconds after it was made. */
    propose(name: string, delay = 0, earlier = undefined) {
      const prompt = { kind: "plan", plan: "Do it.", id: `${name}-plan`, audience: "person" } as const;
      const session = storeSession(store, { name, prompt, origin: { role: "person", depth: 0, route } });
      if (earlier) {
        const { kind, ...settlement } = earlier;
        store.journal.append(session.id, { type: "prompt", prompt: { kind, id: "earlier" } });
        store.journal.append(session.id, { type: "settled", promptId: "earlier", ...settlement });
      }
      store.journal.append(session.id, { type: "prompt", prompt });
      vi.advanceTimersByTime(delay);
      markShown(store, session.id, prompt.id);
      setFocus(store, { id: "42", route }, { sessionId: session.id, sticky: true });
    },
    command: async (commandBody: string) => (await onCommand(plugin, { ...route, senderId: "42", commandBody })).text,
    say: async (text: string, writtenAt = Date.now()) =>
      (await claimPlainMessage(plugin, { id: "42", route, writtenAt, files: [] }, text)())[0].text,
  };
}

test.each(["approve", "allow", "1"])("%j, written a moment before a prompt came, shows it instead", async (text) => {
  const { propose, say } = await setUp();
  propose("job");
  expect(await say(text, Date.now() - 1)).toMatch(UNSEEN);
  expect(await say("reject")).toBe("job: rejected");
});

const APPROVED = { kind: "permission", by: "person", answer: "Yes" };

test.each([
  [undefined, "job: rejected"],
  [{ kind: "question", by: "person", answer: "Blue" }, "job: rejected"],
  [{ kind: "plan", by: "person", answer: "asked for changes: shorter" }, "job: rejected"],
  [{ kind: "plan", by: "orchestrator", answer: "asked for changes: shorter" }, UNSEEN],
  [{ kind: "plan", by: "pane", answer: "answered in the pane" }, UNSEEN],
  [APPROVED, UNSEEN],
])("after %j, an answer with no time or a rounded one gets %s", async (earlier, reply) => {
  const { propose, command } = await setUp();
  propose("job", 0, earlier);
  expect(await command("/acc reply reject")).toMatch(reply);
  const other = await setUp();
  other.propose("job", 0, earlier);
  expect(await other.say("reject", WHOLE_SECOND)).toMatch(reply);
});

test("a command has no time, so a run of them settles nothing until the prompt could be read", async () => {
  const { propose, command } = await setUp();
  propose("job", 0, APPROVED);
  for (const line of ["approve", "approve", "form 1", "reply reject"]) {
    vi.advanceTimersByTime(1000);
    expect(await command(`/acc ${line}`)).toMatch(UNSEEN);
  }
  vi.advanceTimersByTime(2000);
  expect(await command("/acc reply reject")).toBe("job: rejected");
});

test("a command that may have waited out an outage does not answer a prompt that did too", async () => {
  const { propose, command } = await setUp();
  propose("job", 600_000);
  vi.advanceTimersByTime(20_000);
  expect(await command("/acc approve")).toMatch(UNSEEN);
  vi.advanceTimersByTime(2000);
  expect(await command("/acc reply reject")).toBe("job: rejected");
});

test.each(["approve", "approved", "Allow."])(
  "%j settles neither of two plans, however long one has waited",
  async (text) => {
    const { store, propose, say } = await setUp();
    propose("older");
    vi.advanceTimersByTime(1000);
    for (let index = 0; index < 100; index++) storeSession(store, { name: `over-${index}`, state: "ended" });
    propose("newer");
    await expect(say(text)).rejects.toThrow("could be for newer or older");
  },
);

test("only the bot's own name is taken off a message", () => {
  const words = (RawBody: string, more = {}) => wordsOf({ RawBody, BotUsername: "claw_bot", ...more });
  expect([words("@Claw_bot, approve"), words("<@U1> (Claw) approve", { ExplicitlyMentionedBot: true })]).toEqual([
    "approve",
    "approve",
  ]);
  for (const text of ["@someone approve", "<@U2> approve"]) expect(words(text)).toBe(text);
});
