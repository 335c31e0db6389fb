import type { Intent } from "../../core/request.ts";
import type { Session } from "../../core/session.ts";
import type { Context } from "../operation.ts";
import { assertCan, harnessNamed } from "../programs.ts";
import { type Sent, sent } from "../sessions/sent.ts";
import { submit } from "../submit.ts";

/** Starts one of the harness's own actions, if it has it. */
export async function beginAction(
  context: Context,
  session: Session,
  intent: Intent & { kind: "compact" | "review" },
  summary: string,
): Promise<Sent> {
  assertCan(await harnessNamed(context, session.harness), intent.kind);
  return sent(context, session, await submit(context, session, intent), summary);
}
