import * as fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { line } from "../../../../src/core/document.ts";
import { promptBlocks } from "../../../../src/render/prompt.ts";
import { coalesce } from "../../../../src/surfaces/openclaw/outbound/coalesce.ts";
import { Outbox } from "../../../../src/surfaces/openclaw/outbound/outbox.ts";
import { wasShown } from "../../../../src/surfaces/openclaw/shown.ts";
import { scratchStore, storeSession } from "../../../store/samples.ts";

const route = { channel: "telegram", to: "42" };

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function setUp() {
  const store = scratchStore();
  const session = storeSession(store, { name: "job" });
  const sent = [];
  const faults: string[] = [];
  const send = async (to, payload, quietly) => {
    const fault = to.to === route.to && faults.shift();
    if (fault) throw new Error(fault);
    sent.push({ ...payload, to: to.to, quietly, at: Date.now() });
  };
  let outbox = new Outbox(store, send, () => {});
  const post = (rank, text, more = {}) =>
    outbox.post(() => [{ route, session, rank, blocks: [{ kind: "prose", text }], ...more }]);
  return {
    store,
    session,
    sent,
    faults,
    post,
    texts: () => sent.map(({ text }) => text),
    async restart() {
      await outbox.close();
      outbox = new Outbox(store, send, () => {});
    },
    plan(plan: string) {
      const prompt = { kind: "plan", plan, id: "p1", audience: "person" } as const;
      store.sessions.update(session.id, { prompt });
      post("prompt", "", { promptId: "p1", blocks: promptBlocks(prompt, "job") });
    },
  };
}

test("a burst of steps becomes two quiet messages that account for every step", async () => {
  const { post, sent } = setUp();
  for (let step = 1; step <= 200; step++) {
    post("step", `step ${step} ${"x".repeat(90)}`);
    if (step === 1) await vi.advanceTimersByTimeAsync(100);
  }
  await vi.runAllTimersAsync();
  expect(sent.map(({ quietly }) => quietly)).toEqual([true, true]);
  const skipped = Number(/… (\d+) steps skipped/.exec(sent[1].text)?.[1]);
  expect(1 + skipped + sent[1].text.match(/^step/gm).length).toBe(200);
  expect(sent[1].text).toMatch(/^\*\*job\*\*\n.*step 200 x+$/s);
});

test("a prompt takes a short lead-in with it, without waiting for the pace of chatter", async () => {
  const { post, plan, sent } = setUp();
  post("words", "First.");
  post("words", "Here is my plan.");
  plan("Do it.");
  await vi.advanceTimersByTimeAsync(0);
  expect(sent[1]).toMatchObject({ quietly: false, text: expect.stringMatching(/Here is my plan.*Do it\./s) });
  expect(sent[1].presentation.blocks[0].buttons.map(({ label }) => label)).toEqual(["Approve", "Revise", "Reject"]);
});

test("a tool call that a prompt shows a moment later is not sent ahead of it", async () => {
  const { post, plan, texts } = setUp();
  post("step", "touch built");
  await vi.advanceTimersByTimeAsync(20);
  plan("touch built");
  await vi.runAllTimersAsync();
  expect(texts()).toEqual([expect.stringMatching(/^\*\*job has a plan/)]);
});

test("a prompt overtakes a long backlog, which still arrives", async () => {
  const { post, plan, texts } = setUp();
  for (const word of ["one", "two", "three"]) post("words", `${word} ${"word ".repeat(500)}`);
  plan(`Do it. ${"step ".repeat(400)}`);
  await vi.runAllTimersAsync();
  expect(texts().map((text) => /one|two|three|Do it/.exec(text)?.[0])).toEqual(["one", "Do it", "two", "three"]);
});

test("a long plan arrives whole and in order, with buttons under its last part", async () => {
  const { plan, sent, texts } = setUp();
  const steps = Array.from({ length: 600 }, (_, index) => `Step ${index} changes a file.`);
  plan(steps.join("\n"));
  await vi.runAllTimersAsync();
  expect(
    texts()
      .join("\n")
      .match(/Step \d+ .*/g),
  ).toEqual(steps);
  expect(sent.findIndex(({ presentation }) => presentation)).toBe(sent.length - 1);
});

test("words far behind are skipped and counted, and the newest arrive before the outcome", async () => {
  const { post, texts } = setUp();
  for (let index = 0; index < 100; index++) post("words", `part${index} ${"word ".repeat(500)}`);
  post("outcome", "job finished");
  await vi.advanceTimersByTimeAsync(0);
  expect(texts().length).toBeLessThan(20);
  expect(texts()[1]).toContain("… 84 messages skipped");
  expect(texts().at(-1)).toMatch(/part99 .*job finished$/s);
});

test("a refused send is retried no sooner than the channel asks, and other chats do not wait", async () => {
  const { store, session, post, plan, faults, sent } = setUp();
  faults.push("429: Too Many Requests: retry after 30", "502: Bad Gateway");
  const start = Date.now();
  plan("Do it.");
  post("outcome", "Elsewhere", { route: { ...route, to: "43" } });
  await vi.advanceTimersByTimeAsync(31_000);
  expect(wasShown(store, store.sessions.get(session.id), Date.now())).toBe(false);
  await vi.runAllTimersAsync();
  expect(sent.map(({ to, at }) => [to, at - start])).toEqual([
    ["43", 0],
    ["42", 32_000],
  ]);
  expect(wasShown(store, store.sessions.get(session.id), Date.now())).toBe(true);
  expect(wasShown(store, store.sessions.get(session.id), start)).toBe(false);
});

test("after days of failures the prompt still arrives, and day-old chatter does not", async () => {
  const { post, plan, faults, texts } = setUp();
  faults.push(...Array(2000).fill("502: Bad Gateway"));
  post("words", "Old news.");
  plan("Do it.");
  await vi.runAllTimersAsync();
  expect(texts()).toEqual([expect.stringMatching(/^\*\*job has a plan/)]);
});

test("a malformed message is tried without its buttons, then dropped so that the rest can go", async () => {
  const { post, plan, faults, sent } = setUp();
  faults.push("400: Bad Request: BUTTON_URL_INVALID");
  plan("Do it.");
  await vi.runAllTimersAsync();
  faults.push("400: Bad Request: message is too long");
  post("outcome", "Bad.");
  post("outcome", "Good.");
  await vi.runAllTimersAsync();
  expect(sent).toMatchObject([{ text: expect.stringContaining("/acc approve -s job") }, { text: "Good." }]);
  expect(sent[0].presentation).toBeUndefined();
});

test("a prompt that was answered in the meantime is not sent", async () => {
  const { store, session, plan, faults, sent } = setUp();
  faults.push("502: Bad Gateway");
  plan("Do it.");
  store.sessions.update(session.id, { prompt: null });
  await vi.runAllTimersAsync();
  expect(sent).toEqual([]);
});

test("a restart sends what was waiting, once", async () => {
  const { post, restart, texts } = setUp();
  post("outcome", "One.");
  post("outcome", "", { blocks: [line("Two.")] });
  await restart();
  await vi.runAllTimersAsync();
  await restart();
  await vi.runAllTimersAsync();
  expect(texts()).toEqual(["One.", "Two."]);
});

test("whatever waits, each message fits the limit, holds one session, and shows its prompts and outcomes", () => {
  const note = fc.record({
    sessionId: fc.constantFrom("a", "b"),
    rank: fc.constantFrom("step", "step", "words", "outcome", "prompt"),
    length: fc.integer({ min: 8, max: 1520 }),
  });
  const property = fc.property(fc.array(note, { maxLength: 80, size: "max" }), (drawn) => {
    let waiting = drawn.map((one, id) => ({ ...one, title: "**name**", text: `<${id}>`.padEnd(one.length, "x") }));
    while (waiting.length > 0) {
      const { text, notes } = coalesce(waiting, 1900);
      expect(text.length).toBeLessThanOrEqual(1900);
      expect(new Set(notes.map(({ sessionId }) => sessionId)).size).toBe(1);
      expect(notes).toEqual(expect.arrayContaining(waiting.filter(({ rank }) => rank === "prompt").slice(0, 1)));
      for (const { rank, text: own } of notes) if (rank === "prompt" || rank === "outcome") expect(text).toContain(own);
      waiting = waiting.filter((one) => !notes.includes(one));
    }
  });
  return fc.assert(property, { seed: 1, numRuns: 150 });
});
