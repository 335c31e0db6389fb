// The agent's requests as prompts, and their answers as responses.
import { realpathSync } from "node:fs";
import type {
  CreateElicitationRequest,
  CreateElicitationResponse,
  ElicitationSchema,
  PermissionOption,
  RequestPermissionRequest,
  RequestPermissionResponse,
  ToolCallUpdate,
} from "@agentclientprotocol/sdk";
import { PanewardError } from "../../../core/errors.ts";
import type { Answer, PermissionChoice, PromptContent } from "../../../core/prompt.ts";
import { oneLine } from "../../../core/text.ts";
import type { Conversation } from "./conversation.ts";
import { placeInside } from "./files.ts";
import { formOf } from "./forms.ts";
import { answersFor, questionsIn } from "./qwen.ts";
import { callsOf, inputOf, textOf } from "./tool-calls.ts";

const CANCELLED: RequestPermissionResponse = { outcome: { outcome: "cancelled" } };

export async function askPermission(
  conversation: Conversation,
  { toolCall, options }: RequestPermissionRequest,
  signal: AbortSignal,
): Promise<RequestPermissionResponse> {
  const { session } = conversation;
  const tool = conversation.transcript.asked(toolCall);
  const once = options.find(({ kind }) => kind === "allow_once");
  const deny = options.find(({ kind }) => kind === "reject_once");
  const ask = async (prompt: PromptContent, read: (answer: Answer) => RequestPermissionResponse) =>
    (await conversation.ask(prompt, read, selected(deny), signal)) ?? CANCELLED;

  const questions = questionsIn(tool);
  if (questions) {
    return ask({ kind: "question", questions }, (answer) => ({
      ...selected(once),
      answers: answersFor(questions, expected(answer, "form").answers),
    }));
  }
  if (tool.kind === "switch_mode" && session.mode === "plan") {
    const { plan } = inputOf(tool);
    return ask({ kind: "plan", plan: typeof plan === "string" ? plan : textOf(tool) }, (answer) => {
      session.leavePlanFor(expected(answer, "approve").mode);
      // Agents list the ways to go on from the widest to the narrowest.
      return selected(options.findLast(({ kind }) => kind === "allow_once"));
    });
  }
  if (once && modeAllows(conversation, tool)) return selected(once);

  const effectOf = (option: PermissionOption): PermissionChoice["effect"] =>
    option === once ? "once" : option === deny ? "deny" : "wider";
  const offered = [...new Set([once ?? [], options].flat())];
  const prompt: PromptContent = {
    kind: "permission",
    title: oneLine(tool.title ?? "a tool call"),
    calls: callsOf(tool),
    text: textOf(tool) || undefined,
    choices: offered.map((option) => ({ label: option.name, effect: effectOf(option) })),
  };
  return ask(prompt, (answer) => selected(offered[expected(answer, "choose").index]));
}

export async function askForm(
  conversation: Conversation,
  request: CreateElicitationRequest,
  signal: AbortSignal,
): Promise<CreateElicitationResponse> {
  if (request.mode !== "form") return { action: "decline" };
  conversation.transcript.flush();
  const { questions, fill } = formOf(request.message, request.requestedSchema as ElicitationSchema);
  const response = await conversation.ask<CreateElicitationResponse>(
    { kind: "question", questions },
    (answer) => ({ action: "accept", content: fill(expected(answer, "form").answers) }),
    { action: "decline" },
    signal,
  );
  return response ?? { action: "cancel" };
}

export function expected<Kind extends Answer["kind"]>(answer: Answer, kind: Kind): Answer & { kind: Kind } {
  if (answer.kind !== kind) throw new PanewardError("refused", "That is no answer to this prompt.");
  return answer as Answer & { kind: Kind };
}

/** Stands in for a mode that the agent lacks. A dot folder may hold hooks or settings, which run code. */
function modeAllows({ session, cwd }: Conversation, tool: ToolCallUpdate): boolean {
  if (session.hasOwnMode || session.mode === "default" || session.mode === "plan") return false;
  if (session.mode === "bypassPermissions") return true;
  const named = [...callsOf(tool), ...(tool.locations ?? [])].flatMap((each) => ("path" in each && each.path) || []);
  const root = realpathSync(cwd);
  const isPlain = (path: string): boolean => placeInside(root, path)?.slice(root.length).includes("/.") === false;
  return tool.kind === "edit" && named.length > 0 && named.every(isPlain);
}

function selected(option: PermissionOption | undefined): RequestPermissionResponse {
  return option ? { outcome: { outcome: "selected", optionId: option.optionId } } : CANCELLED;
}
