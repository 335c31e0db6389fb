import { formatDuration } from "../../core/duration.ts";
import { drivesItself } from "../../core/unattended.ts";
import type { Duty } from "../duty.ts";

/** Gives back the memory of a session that nobody and nothing is using. */
export const suspendWhenIdle: Duty = ({ store, session, settings, now, attached }) => {
  const patience = settings.suspendAfterSec * 1000;
  const inUse = session.state !== "idle" || attached || session.background || drivesItself(session.unattended);
  if (!patience || inUse || store.inbox.open(session.id).length > 0) return undefined;
  if (now < session.updatedAt + patience) return session.updatedAt + patience;
  const reason = `Idle for ${formatDuration(patience)}.`;
  const key = `idle-${session.updatedAt}`;
  store.inbox.post(session.id, { kind: "exit", into: "suspended", reason, onlyIfIdle: true }, "paneward", key);
  return undefined;
};
