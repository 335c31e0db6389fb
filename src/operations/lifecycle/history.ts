import * as z from "zod/mini";
import type { Conversation, ConversationQuery, Harness } from "../../core/harness.ts";
import { maskText } from "../../core/secrets.ts";
import { isLive, SESSION_STATES, type Session } from "../../core/session.ts";
import { oneLine } from "../../core/text.ts";
import { loadHarnesses } from "../../harness/registry.ts";
import type { Context } from "../operation.ts";
import { harnessNamed } from "../programs.ts";

/** A conversation that can be taken up, whether paneward started it or not. */
export const pastSchema = z.object({
  id: z.string(),
  harness: z.string(),
  cwd: z.string(),
  title: z.string(),
  updatedAt: z.number(),
  open: z.boolean(),
  /** The paneward session that has it, if one does. */
  sessionId: z.nullable(z.string()),
  name: z.nullable(z.string()),
});

export type Past = z.output<typeof pastSchema>;

export function pastOf(session: Session): Past {
  const { id, name, harness, cwd, title, updatedAt, conversationId } = session;
  return { id: conversationId ?? id, harness, cwd, title, updatedAt, open: isLive(session), sessionId: id, name };
}

/** Newest first, from paneward's sessions and the harnesses' own records. */
export async function recentConversations(
  context: Context,
  { harness, ...query }: Omit<ConversationQuery, "env"> & { harness?: string },
): Promise<Past[]> {
  const { store, settings, caller } = context;
  const harnesses = harness ? [await harnessNamed(context, harness)] : await loadHarnesses(settings);
  const known = (source: Harness, { id, cwd, title, updatedAt, open }: Conversation): Past => {
    const session = store.sessions.withConversation(id);
    if (session) return { ...pastOf(session), updatedAt };
    return {
      id,
      harness: source.id,
      cwd,
      title: oneLine(maskText(title), 120),
      updatedAt,
      open,
      sessionId: null,
      name: null,
    };
  };
  const listed = await Promise.all(
    harnesses.map(async (source) =>
      (await source.conversations({ ...query, env: caller.env })).map((each) => known(source, each)),
    ),
  );
  // A session in a worktree belongs to its project too, which its harness cannot know.
  const own = store.sessions
    .inStates([...SESSION_STATES], { limit: query.id ? 0 : 200 })
    .filter((session) => harnesses.some(({ id }) => id === session.harness) && store.journal.last(session.id, "user"))
    .filter(({ cwd, project }) => !query.cwd || query.cwd === cwd || query.cwd === project)
    .map(pastOf);
  // Later entries win, and a harness knows better when its conversation was last used.
  const distinct = new Map([...own, ...listed.flat().reverse()].map((past) => [past.id, past]));
  return [...distinct.values()].sort((a, b) => b.updatedAt - a.updatedAt).slice(0, query.limit);
}
