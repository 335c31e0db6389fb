import type { Block } from "../../../core/document.ts";
import { PanewardError } from "../../../core/errors.ts";
import { isPlainlyFormAnswer } from "../../../core/form-answer.ts";
import type { Prompt } from "../../../core/prompt.ts";
import type { Session, SessionState } from "../../../core/session.ts";
import type { Plugin } from "../plugin.ts";
import { conversationOf, routeOf } from "../routes.ts";
import { showFirst, wasShown } from "../shown.ts";
import { withAttachments } from "./attachments.ts";
import { callerOf, focusOf, type Sender, setFocus, stickySession } from "./sender.ts";

/** Narrower than what `reply` takes: a bare "yes" may be meant for OpenClaw's own agent. */
const DECISION = /^(?:(?:approve|reject)[.!]?$|revise(?:[.!]?$|[:,]))/i;
/** Such as "allow" or a choice's number, which `reply` takes for an answer too. */
const ONE_WORD = /^\w+[.!\s]*$/;

/** What to do with an owner's plain message, or undefined if it is for OpenClaw's own agent. */
export function claimPlainMessage(plugin: Plugin, sender: Sender, text: string): (() => Promise<Block[]>) | undefined {
  const { store } = plugin;
  const pass = (verb: string, session: Session, pin?: { prompt: string }) => async (): Promise<Block[]> => {
    const input = { session: session.id, text: await withAttachments(store, text, sender.files), ...pin };
    return plugin.run(verb, input, callerOf(store, sender));
  };
  const seen = (session: Session): session is Session & { prompt: Prompt } =>
    wasShown(store, session, sender.writtenAt);

  const { revising, ...focus } = focusOf(store, sender);
  if (revising) {
    setFocus(store, sender, focus);
    const session = store.sessions.get(revising.sessionId);
    if (session.prompt?.id === revising.promptId && !DECISION.test(text)) {
      return pass("revise", session, { prompt: revising.promptId });
    }
  }

  const sticky = stickySession(store, sender);
  const answered = waitingHere(plugin, sender, sticky).filter(
    (session) => seen(session) && (answers(text, session.prompt) || (sticky && seen(sticky) && ONE_WORD.test(text))),
  );
  if (answered.length > 1) {
    const names = answered.map(({ name }) => name);
    const hint = `Press a button, or name one: /acc reply -s ${names[0]} ${text}`;
    return () => Promise.reject(new PanewardError("usage", `That could be for ${names.join(" or ")}.`, hint));
  }
  const session = answered[0] ?? sticky;
  if (!session) return undefined;
  const { prompt } = session;
  if (prompt && seen(session)) return pass("reply", session, { prompt: prompt.id });
  // What was written before the sender could have seen a prompt does not answer it.
  if (prompt && (answers(text, prompt) || ONE_WORD.test(text))) return async () => showFirst(store, session, prompt);
  return pass("send", session);
}

function answers(text: string, prompt: Prompt): boolean {
  return prompt.kind === "question" ? isPlainlyFormAnswer(text, prompt.questions) : DECISION.test(text);
}

function waitingHere({ store, settings }: Plugin, sender: Sender, sticky: Session | undefined): Session[] {
  // Listed apart, so that sessions which ended lately cannot crowd out one that has waited long.
  const recent = (...states: SessionState[]): Session[] =>
    store.sessions.inStates(states, { limit: settings.maxSessions });
  return [...recent("waiting"), ...recent("suspended", "ended")].filter((session) => {
    const route = session.prompt && routeOf(session, settings);
    return session.id === sticky?.id || (route && conversationOf(route) === conversationOf(sender.route));
  });
}
