import { isLive } from "../../../core/session.ts";
import type { Verdict } from "../../../digest/verdict.ts";
import type { Records } from "../../../store/records.ts";
import type { Store } from "../../../store/store.ts";
import type { Duty } from "../../duty.ts";

/** Where a session's digests have got to. */
export interface DigestPlace {
  /** The last event that a digest has covered, and when that was. */
  seq: number;
  time: number;
  /** The folder's content then. */
  fingerprint: string | null;
  verdict: Verdict | null;
  nextAt: number;
}

export function digestPlaces(store: Store): Records<DigestPlace> {
  return store.records("digest-place");
}

/** Has a digest made on schedule, and a last one when the session is left with events that none has covered. */
export const sendDigests: Duty = ({ store, session, now, errand }) => {
  const place = session.digestEvery === null ? undefined : digestPlaces(store).get(session.id);
  if (!place) return undefined;
  if (isLive(session) && now < place.nextAt) return place.nextAt;
  const uncovered = { sessionId: session.id, after: place.seq, limit: 1 };
  if (isLive(session) || store.journal.read(uncovered).length > 0) errand("send-digest");
  return undefined;
};
