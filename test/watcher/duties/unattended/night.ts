import { onTestFinished, vi } from "vitest";
import { settingsSchema } from "../../../../src/core/settings/index.ts";
import { unattendedDuties } from "../../../../src/watcher/duties/unattended.ts";
import { scratchStore, storeSession } from "../../../store/samples.ts";

export const START = Date.UTC(2027, 0, 4, 22);

/** A real store on a fake clock, with the test in the place of the watcher and the agent. */
export function night(fields = {}, configured = {}) {
  const store = scratchStore();
  vi.useFakeTimers({ now: START, toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const settings = settingsSchema.parse(configured);
  const add = (id, more = {}) => {
    storeSession(store, { id, name: id, cwd: store.dir, project: store.dir, state: "working", ...more });
    store.journal.append(id, { type: "started", resumed: false });
    store.journal.append(id, { type: "user", text: "Fix it" });
  };
  add("job", fields);

  const errands = [];
  let wakeAt: number;
  const round = () => {
    const times = unattendedDuties.map((duty) =>
      duty({
        store,
        session: store.sessions.get("job"),
        settings,
        now: Date.now(),
        attached: false,
        errand: (name) => errands.push(name),
      }),
    );
    wakeAt = Math.min(...times.map((time) => time ?? Number.POSITIVE_INFINITY));
  };
  /** Any write rings the watcher's own bell, so rounds repeat. None may act twice. */
  const settle = () => {
    round();
    round();
  };
  settle();

  return {
    store,
    errands,
    add,
    context: { store, settings, caller: { role: "person", env: process.env }, progress() {} },
    get session() {
      return store.sessions.get("job");
    },
    events: (type) => store.journal.read({ sessionId: "job", types: [type] }),
    /** Changes the session, logs the events, and lets the duties see them. */
    happen(change, ...events) {
      for (const event of events) store.journal.append("job", event);
      store.sessions.update("job", change);
      settle();
    },
    /** Lets time pass. The duties run only at the times that they asked for. */
    pass(seconds) {
      const end = Date.now() + seconds * 1000;
      while (wakeAt <= end) {
        vi.setSystemTime(wakeAt);
        settle();
      }
      vi.setSystemTime(end);
    },
    /** What has been asked of the pane since the last call. */
    take(status = "delivered") {
      const requests = store.inbox.open("job");
      for (const request of requests) store.inbox.mark(request, status);
      return requests.map(({ intent }) => intent);
    },
  };
}

export const ends = (text, more = {}) => [
  { type: "assistant", text },
  { type: "turn_end", outcome: "completed", ...more },
];
