import { isLive, type Session } from "../../core/session.ts";
import type { Context } from "../operation.ts";
import { assertMayDrive } from "../resolve.ts";
import { ensureWatcher } from "../revive.ts";
import { checkMessage, submit } from "../submit.ts";
import { answerPrompt } from "./answering.ts";
import { type Sent, sent } from "./sent.ts";

export async function sendText(context: Context, stored: Session, text: string, interrupt = false): Promise<Sent> {
  checkMessage(text);
  assertMayDrive(context, stored);
  const session = await ensureWatcher(context, stored);
  const { prompt } = session;
  if (prompt?.kind === "plan") return answerPrompt(context, { ...session, prompt }, { kind: "revise", text });
  if (interrupt && isLive(session)) await submit(context, session, { kind: "interrupt" });
  return sent(context, session, await submit(context, session, { kind: "message", text }), "sent");
}
