import { expect, test } from "vitest";
import { believe } from "../../src/watcher/belief.ts";
import { Ledger } from "../../src/watcher/ledger.ts";
import { recordFacts } from "../../src/watcher/record.ts";
import { nextSight } from "../../src/watcher/sight.ts";
import { scratchStore, storeSession } from "../store/samples.ts";

const user = (text: string) => ({ type: "user", text });
const said = { type: "assistant", text: "Done." };
const ended = { type: "turn_end", outcome: "completed" };
const idle = { state: "idle" };
const plan = (key: string) => ({ state: "waiting", key, prompt: { kind: "plan", plan: "# Plan" } });

/** A session whose log and screen the test plays, on a clock of its own. */
function watched() {
  const store = scratchStore();
  const { id } = storeSession(store, { state: "idle" });
  let ledger = new Ledger(store, id);
  ledger.commit(() => ledger.remember({ ready: true }));
  let sight = null;
  return {
    store,
    id,
    log: (...facts) => ledger.commit(() => recordFacts(ledger, facts, null)),
    see(reading, now = 0, text = "screen", attached = false) {
      sight = nextSight(sight, { lines: [text] }, { evidence: [], ...reading }, now);
      believe(ledger, sight, now, attached);
      return ledger.session().state;
    },
    restart() {
      ledger = new Ledger(store, id);
      sight = null;
    },
    events: (...types) => store.journal.read({ sessionId: id, types }),
    queue(text: string) {
      const request = store.inbox.post(id, { kind: "message", text }, "person");
      store.inbox.mark(request, "queued");
      return () => store.inbox.get(request.id).status;
    },
  };
}

test("a screen that looks idle in mid-turn ends nothing, and the job finishes once", () => {
  const { log, see, events, restart } = watched();
  log(user("go"));
  expect(see(idle)).toBe("working");
  log(said, ended);
  expect(see(idle)).toBe("idle");
  restart();
  see(idle);
  expect(events("finished")).toMatchObject([{ outcome: "completed", result: "Done." }]);
});

test("a turn that left no end in the log counts as interrupted once the pane has stood idle", () => {
  const { log, see, events } = watched();
  log(user("go"));
  expect([see(idle, 0), see(idle, 4000), see(idle, 6000)]).toEqual(["working", "working", "idle"]);
  expect(events("finished")).toMatchObject([{ outcome: "interrupted", result: "" }]);
});

test("a job is not finished while a subagent works or a message is queued", () => {
  const { log, see, events, queue } = watched();
  log(user("go"), said, ended);
  expect(see({ ...idle, background: "subagent" })).toBe("working");
  queue("and then");
  expect(see(idle)).toBe("working");
  expect(events("finished")).toEqual([]);
});

test("a plan after its turn's end is announced once, and finishes no job", () => {
  const { log, see, events, restart } = watched();
  log(user("go"), said, ended);
  see(plan("a"));
  restart();
  expect([see({ state: "unknown" }), see(plan("a"))]).toEqual(["waiting", "waiting"]);
  see(plan("b"));
  see(idle);
  const [first, , second] = events("prompt", "settled", "finished");
  expect(first.prompt.id).not.toBe(second.prompt.id);
  expect(events("prompt", "settled", "finished").map(({ type }) => type)).toEqual([
    "prompt",
    "settled",
    "prompt",
    "settled",
  ]);
});

test("a dialog that the log then shows to be a plan was answered by nobody", () => {
  const { see, events } = watched();
  see({ state: "waiting", key: "menu", prompt: { kind: "dialog", text: "Proceed?", options: ["Yes"] } });
  see(plan("a"));
  see(plan("b"));
  expect(events("settled").map(({ by, dropped }) => [by, dropped])).toEqual([
    ["paneward", true],
    ["pane", undefined],
  ]);
});

test("a compaction finishes no job", () => {
  const { log, see, events } = watched();
  log({ type: "compacted" }, ended);
  see(idle);
  expect(events("finished")).toEqual([]);
});

test("a usage limit pauses the session until the next message", () => {
  const { log, see, events } = watched();
  log(user("go"), { ...ended, outcome: "failed", limit: { resetsAt: 5000 } });
  expect([see(idle), see(idle)]).toEqual(["paused", "paused"]);
  expect(events("paused", "finished")).toMatchObject([{ until: 5000 }]);
  log(user("go on"));
  expect(see(idle)).toBe("working");
});

test("an unknown screen reaches a person once it stands still, or has moved for long", () => {
  const still = watched();
  const unknown = { state: "unknown" };
  expect([still.see(unknown, 0, "Update?"), still.see(unknown, 2500, "Update?")]).toEqual(["idle", "waiting"]);
  expect(still.events("prompt")).toMatchObject([{ prompt: { kind: "dialog", text: "Update?", audience: "person" } }]);
  const moving = watched();
  expect([0, 5000, 10_000, 16_000].map((now) => moving.see(unknown, now, `${now}`))).toEqual([
    "idle",
    "idle",
    "idle",
    "waiting",
  ]);
});

test("an unknown screen that turns into another reaches the person too, unless they are looking at it", () => {
  const { see, events } = watched();
  const stand = (from: number, text: string, attached = false) => {
    for (const now of [from, from + 3000]) see({ state: "unknown" }, now, text, attached);
  };
  stand(0, "Updating, 1 of 9");
  stand(100_000, "Updating, 2 of 9");
  stand(200_000, "Settings", true);
  stand(300_000, "Restart now?");
  stand(400_000, "Restart now?");
  expect(events("prompt").map(({ prompt }) => prompt.text)).toEqual(["Updating, 1 of 9", "Restart now?"]);
});

test.each([
  { type: "usage", responseId: "r1", tokens: { input: 1, output: 1, cacheRead: 0, cacheWrite: 0 } },
  {
    type: "usage",
    responseId: "r1",
    model: "m",
    tokens: { input: Number.NaN, output: 1, cacheRead: 0, cacheWrite: 0 },
  },
  { type: "tool", callId: "c1", call: { kind: "other", name: "Web search" } },
])("a fact of a shape that cannot be stored is counted, and holds up no other: %j", (fact) => {
  const { log, events, store, id } = watched();
  log(user("go"), fact, said);
  expect(events("user", "tool", "assistant")).toMatchObject([{ text: "go" }, said]);
  expect(new Ledger(store, id).memory.skipped).toBe(1);
});

test("each queued message is confirmed by its own echo, also when the harness joins them", () => {
  const { log, events, queue } = watched();
  const statuses = ["again", "again", "first thing", "second thing"].map(queue);
  log(user("again"));
  expect(statuses.map((status) => status())).toEqual(["delivered", "queued", "queued", "queued"]);
  log(user("first thing\nsecond thing"), user("typed by hand"));
  expect(statuses.map((status) => status())).toEqual(["delivered", "queued", "delivered", "delivered"]);
  expect(events("user").map(({ typedInPane }) => typedInPane)).toEqual([undefined, undefined, true]);
});

test("a short message is not taken for delivered because a person's own words hold it", () => {
  const { log, events, queue } = watched();
  const statuses = ["ok", "run the tests"].map(queue);
  log(user("Look first, and do not run the tests"));
  expect(statuses.map((status) => status())).toEqual(["queued", "queued"]);
  expect(events("user")).toMatchObject([{ typedInPane: true }]);
});
