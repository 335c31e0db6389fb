import { isDeepStrictEqual } from "node:util";
import type {
  AgentContext,
  PermissionOption,
  RequestPermissionRequest,
  ToolCallUpdate,
} from "@agentclientprotocol/sdk";
import type { Prompt } from "../../core/prompt.ts";
import type { Session } from "../../core/session.ts";
import { invoke } from "../../operations/invoke.ts";
import type { Context } from "../../operations/operation.ts";
import { answerPrompt, waitingSession } from "../../operations/sessions/answering.ts";
import { toolCallBlocks } from "../../render/tool-call.ts";
import { answersIn, schemaOf } from "./form.ts";
import { described, markdown, textContent } from "./updates.ts";

const RECENT_CALLS = 20;
/** No wider choice is on offer, so a client that approves whatever it is asked grants each thing once. */
const OPTIONS: PermissionOption[] = [
  { optionId: "approve", name: "Approve", kind: "allow_once" },
  { optionId: "reject", name: "Reject", kind: "reject_once" },
];

interface Line {
  id: string;
  client: AgentContext;
  takesForms: boolean;
  /** Withdraws the request. */
  signal: AbortSignal;
}

/** Returns whether the prompt was answered. An unknown dialog is never put to a client, which might accept it blindly. */
export async function putToClient(context: Context, session: Session, prompt: Prompt, line: Line): Promise<boolean> {
  const { client, id: sessionId, signal } = line;
  const options = { cancellationSignal: signal, stopWaitingOnCancel: true };
  const pinned = { session: session.id, prompt: prompt.id };

  try {
    if (prompt.kind === "dialog" || (prompt.kind === "question" && !line.takesForms)) return false;
    if (prompt.kind === "question") {
      const form = { message: `${session.name} asks`, requestedSchema: schemaOf(prompt.questions) };
      const response = await client.request("elicitation/create", { mode: "form", sessionId, ...form }, options);
      if (response.action === "accept") {
        const answers = answersIn(prompt.questions, { ...(response.content as object) });
        await answerPrompt(context, await waitingSession(context, pinned, ["question"]), { kind: "form", answers });
      } else await invoke("reject", pinned, context);
    } else {
      const request: RequestPermissionRequest = {
        sessionId,
        toolCall: subjectOf(context, session, prompt),
        options: OPTIONS,
      };
      const { outcome } = await client.request("session/request_permission", request, options);
      const approved = outcome.outcome === "selected" && outcome.optionId === "approve";
      await invoke(approved ? "approve" : "reject", pinned, context);
    }
    return true;
  } catch {
    // If it still waits, it is shown with the commands that answer it.
    return context.store.sessions.get(session.id).prompt?.id !== prompt.id;
  }
}

function subjectOf(
  { store }: Context,
  { id, cwd }: Session,
  prompt: Prompt & { kind: "plan" | "permission" },
): ToolCallUpdate {
  if (prompt.kind === "plan") {
    const { plan } = prompt;
    const title = "Go ahead with this plan?";
    return { toolCallId: prompt.id, title, kind: "switch_mode", content: [textContent(plan)], rawInput: { plan } };
  }
  const { calls, text, title } = prompt;
  const only = calls.length === 1 ? calls[0] : undefined;
  const told = store.journal
    .tail({ sessionId: id, types: ["tool"], limit: RECENT_CALLS })
    .findLast((event) => event.type === "tool" && isDeepStrictEqual(event.call, only));
  const subject = only ? described(only, cwd) : { title, kind: "other" as const, content: [] };
  const whole = subject.content?.length ? [] : calls.flatMap((call) => toolCallBlocks(call, { toApprove: true }));
  const shown = markdown([...whole, ...(text ? [{ kind: "code", text } as const] : [])]);
  return {
    ...subject,
    toolCallId: told?.type === "tool" ? told.callId : prompt.id,
    content: [...(subject.content ?? []), ...(shown ? [textContent(shown)] : [])],
  };
}
