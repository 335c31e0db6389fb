import { appendFileSync } from "node:fs";
import { PanewardError } from "../../core/errors.ts";
import type { Delivery, OpenDriver, Typist } from "../../core/harness.ts";
import { type JsonlCursor, JsonlTail, recordsBackward } from "../shared/jsonl.ts";
import { type Entry, linkFiles, type Outcome, type Standing, type Wish } from "./link.ts";

/** The client's log tells all, and orders go through a file. So the screen is never read, and no key is pressed. */
const openDriver: OpenDriver = ({ sessionDir }, cursor) => {
  const files = linkFiles(sessionDir);
  const log = new JsonlTail<Entry>(files.log, cursor as JsonlCursor | null);
  let standing = lastStanding(files.log);
  let acks = new Map<string, Outcome>();

  async function order(typist: Typist, wish: Wish): Promise<Delivery> {
    const id = (typist.checkpoint as string | null) ?? `${process.pid}-${process.hrtime.bigint()}`;
    typist.save(id);
    acks = new Map();
    // The first line end closes a line that a killed watcher left half written.
    appendFileSync(files.orders, `\n${JSON.stringify({ id, ...wish })}\n`);
    const outcome = await typist.until("the agent to take the request", () => acks.get(id));
    if (outcome.status === "refused") throw new PanewardError("refused", outcome.reason);
    return outcome;
  }

  return {
    watchedPaths: () => [files.log],
    cursor: () => log.cursor(),
    read() {
      const { records, skipped, more } = log.read();
      for (const entry of records) {
        if ("standing" in entry) standing = entry.standing;
        if ("ack" in entry) acks.set(entry.ack, entry.outcome);
      }
      const facts = records.flatMap((entry) => ("fact" in entry ? [entry.fact] : []));
      return { facts: facts.concat(Array(skipped).fill({ type: "skipped" })), more };
    },
    look: () => ({ ...standing, evidence: [`The ACP client's log says: ${standing.state}.`] }),

    send: (typist, text) => order(typist, { kind: "message", text }),
    async answer(typist, prompt, answer) {
      const { reading } = typist;
      if (reading.state !== "waiting" || prompt.kind === "dialog") {
        throw new PanewardError("refused", "The agent has not come up. Wait for it, or stop the session.");
      }
      await order(typist, { kind: "answer", key: reading.key, answer });
    },
    interrupt: async (typist) => void (await order(typist, { kind: "interrupt" })),
    compact: async (typist) => void (await order(typist, { kind: "compact" })),
    exit: async (typist) => void (await order(typist, { kind: "exit" })),
  };
};

function lastStanding(path: string): Standing {
  for (const entry of recordsBackward<Entry>(path)) if ("standing" in entry) return entry.standing;
  return { state: "starting" };
}

export default openDriver;
