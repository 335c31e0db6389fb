import * as z from "zod/mini";
import { PanewardError } from "../core/errors.ts";
import { MAX_MESSAGE_BYTES } from "../core/limits.ts";
import type { Intent, Request } from "../core/request.ts";
import { isLive, type Session } from "../core/session.ts";
import { inert } from "../core/typed-text.ts";
import { memories } from "../watcher/memory.ts";
import type { Context } from "./operation.ts";
import { assertMayDrive } from "./resolve.ts";
import { awaitSession, ensureWatcher } from "./revive.ts";

/** Long enough for a cold start on a busy machine. */
const PATIENCE_MS = 180_000;

export const receiptSchema = z.object({
  /** `queued` waits in the harness, for its turn; `held` waits in paneward, for what `reason` names. */
  status: z.enum(["delivered", "queued", "held"]),
  reason: z.nullable(z.string()),
});

export type Receipt = z.output<typeof receiptSchema>;

export function checkMessage(text: string, what = "message"): void {
  const bytes = Buffer.byteLength(text);
  if (bytes > MAX_MESSAGE_BYTES) {
    throw new PanewardError(
      "refused",
      `The ${what} has ${bytes} bytes, and the limit is ${MAX_MESSAGE_BYTES} (1 MB).`,
      "Save it to a file, and tell the agent to read that.",
    );
  }
  if (inert(text).trim() === "") throw new PanewardError("usage", `The ${what} is empty.`);
}

/** Has the session's watcher carry out an intent, after a resume if need be. Throws unless it took effect or will. */
export async function submit(context: Context, session: Session, intent: Intent): Promise<Receipt> {
  const { store, caller } = context;
  assertMayDrive(context, session);
  if (intent.kind === "message") checkMessage(intent.text);
  const key = caller.callId && `${caller.callId} ${intent.kind}`;
  await ensureRunning(context, session);
  return awaitReceipt(context, store.inbox.post(session.id, intent, caller.role, key));
}

/** The one way back for a session that was suspended or lost its pane. */
export async function ensureRunning(context: Context, stored: Session): Promise<Session> {
  const session = await ensureWatcher(context, stored);
  if (isLive(session)) return session;
  assertResumable(session);
  context.progress(`Resuming ${session.name}`);
  const { resumeSession } = await import("./lifecycle/resuming.ts");
  return resumeSession(context, session.id);
}

/** A session that was stopped stays so until someone asks for it by `resume`. */
export function assertResumable({ name, state, crashed, reason }: Session): void {
  if (state === "ended" && !crashed) {
    throw new PanewardError("refused", `${name} has ended. ${reason}`, `Take it up again with: acc resume ${name}`);
  }
}

export async function awaitReceipt(context: Context, { id, sessionId }: Request, mayResume = true): Promise<Receipt> {
  const { store } = context;
  const settled = (session: Session): Request | undefined => {
    const request = store.inbox.get(id);
    return (request?.status === "pending" || request?.status === "typing") && isLive(session) ? undefined : request;
  };
  const request = await awaitSession(context, sessionId, settled, PATIENCE_MS);
  const session = store.sessions.get(sessionId);
  if (!request) {
    throw new PanewardError(
      "timed_out",
      `${session.name} has not taken it yet. It stays in the inbox, so do not send it again.`,
      `See why with: acc explain -s ${session.name}`,
    );
  }
  const { status, reason } = request;
  if (status === "delivered" || status === "queued" || status === "held") return { status, reason };
  // It was posted just as the session went to sleep.
  if (status === "pending" && mayResume) {
    await ensureRunning(context, session);
    return awaitReceipt(context, request, false);
  }
  if (!isLive(session) && status === "refused" && memories(store).get(sessionId)?.ready) assertResumable(session);
  if (!isLive(session) && status !== "unconfirmed") throw endedError(context, session);
  if (status === "refused") throw new PanewardError("refused", reason ?? "It was refused.");
  throw new PanewardError(
    "failed",
    `It was typed, but its effect was not seen. ${reason}`,
    `Look before you try again: acc screen -s ${session.name}`,
  );
}

/** Waits until a new pane takes input or shows a dialog. */
export async function awaitReady(context: Context, id: string): Promise<Session> {
  const up = (session: Session): Session | undefined => (session.state === "starting" ? undefined : session);
  const session = await awaitSession(context, id, up, PATIENCE_MS);
  if (!session) throw new PanewardError("timed_out", "The harness has not come up.", `Look at it: acc screen -s ${id}`);
  if (!isLive(session)) throw endedError(context, session);
  return session;
}

function endedError({ store }: Context, { id, name, reason }: Session): PanewardError {
  const lastLines = store.journal.last(id, "ended")?.lastLines;
  return new PanewardError("failed", `${name} ended. ${reason}${lastLines ? `\nIts last lines:\n${lastLines}` : ""}`);
}
