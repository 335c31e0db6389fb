import * as z from "zod/mini";
import { PanewardError } from "../../core/errors.ts";
import { type Answer, describeAnswer, grantFor, isRejection, type Prompt } from "../../core/prompt.ts";
import { optional } from "../../core/schema.ts";
import { isLive, type Session, stateSentence } from "../../core/session.ts";
import { inert } from "../../core/typed-text.ts";
import { Ledger } from "../../watcher/ledger.ts";
import { grants, memories } from "../../watcher/memory.ts";
import type { Context } from "../operation.ts";
import { assertMayDrive, resolveForText, sessionField } from "../resolve.ts";
import { ensureWatcher } from "../revive.ts";
import { awaitReceipt, checkMessage, type Receipt, submit } from "../submit.ts";
import { exitSession } from "./exiting.ts";
import { awaitRest, type Sent, sent } from "./sent.ts";

const VERBS = {
  question: "acc form",
  plan: "acc approve, revise or reject",
  permission: "acc approve, revise or reject",
  dialog: "acc approve --choice N, or acc keys",
};

export const answerFields = {
  session: sessionField,
  prompt: optional("The id of the prompt meant. If another is waiting by now, nothing is answered.", z.string()),
};

export type Waiting = Session & { prompt: Prompt };

/** The session with the prompt that an answer is for. */
export async function waitingSession(
  context: Context,
  input: { session?: string; prompt?: string; text?: string },
  kinds: Prompt["kind"][],
): Promise<Waiting> {
  const session = await ensureWatcher(context, resolveForText(context, input.session, input.text));
  assertMayDrive(context, session);
  const { name, prompt } = session;
  if (input.prompt !== undefined && input.prompt !== prompt?.id) {
    const hint = prompt ? `A newer one is waiting: acc status -s ${name}` : undefined;
    throw new PanewardError("refused", `That prompt of ${name} is no longer waiting, so nothing was done.`, hint);
  }
  if (!prompt) throw new PanewardError("refused", `${stateSentence(session)}, and has asked nothing.`);
  if (!kinds.includes(prompt.kind)) {
    throw new PanewardError(
      "refused",
      `${name} is waiting on a ${prompt.kind}.`,
      `Answer it with: ${VERBS[prompt.kind]}`,
    );
  }
  return { ...session, prompt };
}

export async function answerPrompt(context: Context, session: Waiting, typed: Answer): Promise<Sent> {
  const answer = cleaned(typed);
  const { prompt } = session;
  const { role } = context.caller;
  const words = describeAnswer(prompt, answer);
  const rejects = isRejection(prompt, answer);
  if (
    (answer.kind === "approve" || answer.kind === "choose") &&
    !rejects &&
    role !== "person" &&
    role !== prompt.audience
  ) {
    throw new PanewardError(
      "refused",
      `This ${prompt.kind} was put to a person, and only they can approve it.`,
      "Wait for their answer.",
    );
  }
  const summary = rejects ? words : summaryOf(answer, words);
  const onScreen = isLive(session) && memories(context.store).get(session.id)?.promptKey;
  if (!onScreen) return sent(context, session, await answerAtRest(context, session, answer, words), summary);

  const since = context.store.journal.head();
  const receipt = await submit(context, session, { kind: "answer", promptId: prompt.id, answer });
  if (rejects) await awaitRest(context, session, since);
  return sent(context, session, receipt, summary);
}

/** An answer's own words get what a message gets: the limit, and no control characters. */
function cleaned(answer: Answer): Answer {
  const clean = (text: string): string => {
    checkMessage(text, "answer");
    return inert(text);
  };
  if (answer.kind === "revise") return { ...answer, text: clean(answer.text) };
  if (answer.kind !== "form") return answer;
  return { ...answer, answers: answer.answers.map((each) => (each.text ? { ...each, text: clean(each.text) } : each)) };
}

/** The dialog went with the pane, so the answer becomes the first message of the resumed conversation. */
async function answerAtRest(context: Context, session: Waiting, answer: Answer, words: string): Promise<Receipt> {
  const { store, caller } = context;
  const { id, prompt } = session;
  // The mode that an approved plan goes on in is set as the harness starts.
  if (answer.kind === "approve" && isLive(session)) await exitSession(context, session, "suspended");
  const rejects = isRejection(prompt, answer);
  const ledger = new Ledger(store, id);
  const request = ledger.commit(() => {
    const { state, prompt: current } = ledger.session();
    if (current?.id !== prompt.id) throw new PanewardError("refused", "That prompt has just been answered.");
    ledger.emit({ type: "settled", promptId: prompt.id, by: caller.role, answer: words });
    const next = rejects ? "idle" : "working";
    ledger.update({ prompt: null, state: state === "waiting" ? next : state });
    if (answer.kind === "approve") ledger.update({ permissionMode: answer.mode });
    if (rejects) return undefined;
    const grant = answer.kind === "choose" && grantFor(prompt);
    if (grant) grants(store).set(id, grant, id);
    return store.inbox.post(id, { kind: "message", text: asMessage(prompt, answer, words), first: true }, caller.role);
  });
  return request ? awaitReceipt(context, request) : { status: "delivered", reason: null };
}

function asMessage(prompt: Prompt, answer: Answer, words: string): string {
  if (answer.kind === "form") return `Here are the answers to your questions. ${words}`;
  if (answer.kind === "approve") return "Your plan is approved. Go ahead and implement it.";
  if (answer.kind !== "revise") return "The action that you asked permission for is approved. Run it again, unchanged.";
  return `${prompt.kind === "plan" ? "Revise your plan" : "That action is not allowed"}: ${answer.text}`;
}

function summaryOf(answer: Answer, words: string): string {
  if (answer.kind === "revise") return "asked for changes";
  return answer.kind === "choose" ? `answered "${words}"` : words;
}
