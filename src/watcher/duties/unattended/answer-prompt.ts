import type { Answer, Prompt } from "../../../core/prompt.ts";
import type { Session } from "../../../core/session.ts";
import { answersItself } from "../../../core/unattended.ts";
import { answerAlone } from "../../../goal/form.ts";
import type { Store } from "../../../store/store.ts";
import type { Duty } from "../../duty.ts";

const GATEWAY_PATIENCE_MS = 90_000;

/** Answers the forms and plans that are put to paneward. A permission or an unknown dialog is never among them. */
export const answerPrompt: Duty = ({ store, session, now }) => {
  const { prompt } = session;
  if (prompt?.audience !== "paneward") return undefined;
  if (session.unattended?.force && !answersItself(session.unattended)) {
    return handOver(store, session, prompt, "the unattended run is over.");
  }
  if (session.state !== "waiting") return undefined;

  const key = `answer:${prompt.id}`;
  const earlier = store.inbox.withKey(session.id, key);
  if (earlier?.status === "refused" || earlier?.status === "unconfirmed") {
    return handOver(store, session, prompt, `paneward could not answer it. ${earlier.reason ?? ""}`.trim());
  }
  if (earlier || store.inbox.open(session.id).some(({ intent }) => intent.kind === "answer")) return undefined;

  const post = (answer: Answer): undefined => {
    store.inbox.post(session.id, { kind: "answer", promptId: prompt.id, answer }, "paneward", key);
  };
  if (prompt.kind === "plan") return post({ kind: "approve", mode: session.unattended?.force ? "auto" : "default" });
  if (prompt.kind !== "question") return handOver(store, session, prompt, "force mode grants nothing.");

  // A running gateway puts the form to its own model, and leaves a record if that fails.
  const until = Date.parse(store.journal.last(session.id, "prompt")?.time ?? "") + GATEWAY_PATIENCE_MS;
  if (now < until && !store.records("unanswered").get(prompt.id) && store.locks.isHeld("gateway")) return until;
  return post({ kind: "form", answers: prompt.questions.map(answerAlone) });
};

function handOver(store: Store, session: Session, open: Prompt, reason: string): undefined {
  const prompt: Prompt = { ...open, audience: "person" };
  store.sessions.update(session.id, { prompt });
  store.journal.append(session.id, { type: "escalated", prompt, reason });
}
