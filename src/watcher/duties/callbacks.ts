import type { EventOf } from "../../core/events.ts";
import type { Session } from "../../core/session.ts";
import { drivesItself } from "../../core/unattended.ts";
import type { Deliveries } from "../../store/deliveries.ts";
import type { Records } from "../../store/records.ts";
import type { Store } from "../../store/store.ts";
import type { Duty } from "../duty.ts";

/** OpenClaw's hooks take 256 KiB, and a character takes at most six bytes in JSON. */
const MAX_RESULT_CHARACTERS = 40_000;

/** A wish to hear when a session's job next ends. */
export interface Registration {
  /** The delivery's id, and so its `Idempotency-Key`. */
  id: string;
  /** Only events after this `seq` count. */
  after: number;
  /** The session as the registrant named it. */
  reference: string;
  /** The receiver's scheme, host and port: all of its address that may be shown. */
  origin: string;
}

export interface CallbackPayload {
  origin: string;
  message: string;
}

/** By session id. */
export function registrationsIn(store: Store): Records<Registration[]> {
  return store.records("callback-registrations");
}

export function callbacksIn(store: Store): Deliveries<CallbackPayload> {
  return store.deliveries("callback");
}

/** Turns each registration whose job has ended into a delivery. Returns whether any delivery is yet to be posted. */
export function queueCallbacks(store: Store, session: Session): boolean {
  const registered = registrationsIn(store).get(session.id) ?? [];
  const waiting = registered.filter(({ id, after, reference, origin }) => {
    const end = endingOf(store, session, after);
    if (end) callbacksIn(store).add(id, session.id, { origin, message: messageOf(end, reference) });
    return !end;
  });
  if (waiting.length < registered.length) {
    if (waiting.length > 0) registrationsIn(store).set(session.id, waiting, session.id);
    else registrationsIn(store).delete(session.id);
  }
  return callbacksIn(store)
    .ofSession(session.id)
    .some(({ status }) => status === "pending");
}

type Ending = EventOf<"finished"> | EventOf<"ended">;

/** A crash is no end while a run is there to restart the agent. */
function endingOf({ journal }: Store, session: Session, after: number): Ending | undefined {
  const [finished] = journal.read({ sessionId: session.id, after, types: ["finished"], limit: 1 });
  if (finished) return finished as Ending;
  const isOver = session.state === "ended" && !(session.crashed && drivesItself(session.unattended));
  const ended = isOver ? journal.last(session.id, "ended") : undefined;
  return ended && ended.seq > after ? ended : undefined;
}

function messageOf(end: Ending, reference: string): string {
  if (end.type === "ended") return `Task failed: ${reference}\n\nThe session ended before its task did: ${end.reason}`;
  const cutOff = end.result.length - MAX_RESULT_CHARACTERS;
  const result = end.result.slice(0, MAX_RESULT_CHARACTERS).toWellFormed();
  return [
    `Task ${end.outcome}: ${reference}`,
    end.reason,
    `Result:\n${result || "(none)"}`,
    cutOff > 0 && `… ${cutOff} more characters`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

export const postCallbacks: Duty = ({ store, session, errand }) => {
  if (queueCallbacks(store, session)) errand("post-callbacks");
  return undefined;
};
