import { setImmediate as settle } from "node:timers/promises";
import { expect, test } from "vitest";
import { believe } from "../../src/watcher/belief.ts";
import { Courier } from "../../src/watcher/courier.ts";
import { recordEnding } from "../../src/watcher/ending.ts";
import { Ledger } from "../../src/watcher/ledger.ts";
import { nextSight } from "../../src/watcher/sight.ts";
import { scratchStore, storeSession } from "../store/samples.ts";

const idle = { state: "idle" };
const plan = { state: "waiting", key: "a", prompt: { kind: "plan", plan: "# Plan" } };

/** A courier with the test's own driver, which looks as the watcher does. */
function courierWith(driver) {
  const store = scratchStore();
  const { id } = storeSession(store, { state: "idle" });
  const ledger = new Ledger(store, id);
  ledger.commit(() => ledger.remember({ ready: true }));
  let sight = null;
  const courier = new Courier({ ledger, driver, sight: () => sight, done() {} });
  return {
    ledger,
    courier,
    post: (intent) => store.inbox.post(id, intent, "person"),
    events: (...types) => store.journal.read({ sessionId: id, types }),
    async see(reading) {
      sight = nextSight(sight, { lines: [] }, { evidence: [], ...reading }, Date.now());
      courier.job?.typist.notify();
      courier.dispatch(store.inbox.open(id), Date.now());
      if (!courier.job?.answering) believe(ledger, sight, Date.now());
      await settle();
    },
  };
}

test("an interrupt at a prompt is its sender's rejection, and brings the job to rest", async () => {
  const { see, post, events } = courierWith({
    answer: (typist) => typist.until("the dialog to close", () => typist.reading.state === "idle"),
  });
  await see(plan);
  post({ kind: "interrupt" });
  for (const reading of [plan, idle, idle]) await see(reading);
  expect(events("settled", "finished")).toMatchObject([
    { by: "person", answer: "rejected" },
    { outcome: "interrupted" },
  ]);
});

test("the log is kept for a held message only until that has ended", async () => {
  let logged = [];
  const { see, post, courier, ledger } = courierWith({
    async send(typist) {
      ({ logged } = typist);
      return { status: "held", reason: "A draft." };
    },
  });
  const request = post({ kind: "message", text: "Hello" });
  await see(idle);
  courier.hear([{ type: "assistant", text: "While it is held" }]);
  ledger.mark(request, "delivered");
  await see(idle);
  courier.hear([{ type: "assistant", text: "Ever after" }]);
  expect(logged).toMatchObject([{ text: "While it is held" }]);
});

test("the loss of a held message is announced, though a suspension came between", async () => {
  const { see, post, events, ledger } = courierWith({});
  await see(plan);
  post({ kind: "message", text: "Hello" });
  await see(plan);
  for (const into of ["suspended", "suspended", "ended"]) recordEnding(ledger, { into, reason: "Asked for." });
  expect(events("notice")).toMatchObject([{ text: 'The message "Hello" never went in. Asked for.' }]);
});
