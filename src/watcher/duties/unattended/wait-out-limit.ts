import { line } from "../../../core/document.ts";
import type { Session } from "../../../core/session.ts";
import type { Settings } from "../../../core/settings/index.ts";
import { retryTime } from "../../../goal/limits.ts";
import { AFTER_LIMIT } from "../../../goal/wording.ts";
import type { Store } from "../../../store/store.ts";
import type { Duty } from "../../duty.ts";
import { turnEnds } from "./history.ts";
import { updateRun } from "./run-record.ts";

/** Continues a paused session, attended or not, once for each time that it hit a usage limit. */
export const waitOutLimit: Duty = ({ store, session, settings, now }) => {
  const limit = session.state === "paused" && standingLimit(store, session, settings);
  if (!limit || limit.turn <= (session.unattended?.judged ?? 0) || store.inbox.open(session.id).length > 0)
    return undefined;
  const key = `limit:${limit.turn}`;
  if (store.inbox.withKey(session.id, key)) return undefined;
  if (now < limit.retryAt) return limit.retryAt;

  const decision = "Continued after the usage limit.";
  if (session.unattended) updateRun(store, session.id, { judged: limit.turn });
  store.journal.append(session.id, { type: "decision", blocks: [line(decision)], urgent: false, data: { decision } });
  store.inbox.post(session.id, { kind: "message", text: AFTER_LIMIT }, "paneward", key);
  return undefined;
};

/** The usage limit that ended the last turn, if one did. */
export function standingLimit(
  store: Store,
  session: Session,
  settings: Settings,
): { turn: number; retryAt: number } | undefined {
  const end = turnEnds(store, session).at(-1);
  return end?.limit && { turn: end.seq, retryAt: retryTime(Date.parse(end.time), end.limit.resetsAt, settings) };
}
