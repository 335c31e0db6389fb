import * as z from "zod/mini";
import { line } from "../../core/document.ts";
import { formatAge } from "../../core/duration.ts";
import { PanewardError } from "../../core/errors.ts";
import { optional } from "../../core/schema.ts";
import { oneLine } from "../../core/text.ts";
import type { Records } from "../../store/records.ts";
import { type Context, defineOperation } from "../operation.ts";
import { resolveSession, sessionField } from "../resolve.ts";
import { chooseFolder } from "../sessions/choices.ts";
import { launchedSchema, presentLaunched } from "../sessions/launched.ts";
import { reopenFields } from "./fields.ts";
import { type Past, pastOf, pastSchema, recentConversations } from "./history.ts";
import { findPast, reopen } from "./reopening.ts";

const LISTED = 15;

export default defineOperation({
  input: z.strictObject({
    which: optional(
      "A number from the list, a session's name, a conversation's id, or `last`. Without it, lists them.",
      z.string(),
    ),
    session: sessionField,
    harness: optional("Only this harness's conversations.", z.string()),
    cwd: optional("Only this folder's conversations.", z.string()),
    ...reopenFields,
  }),
  output: z.union([launchedSchema, z.object({ conversations: z.array(pastSchema) })]),
  positional: "which",
  examples: ["resume", "resume 2", "resume last", "resume fix-auth"],
  async run({ which, session, harness, cwd, ...choices }, context) {
    if (session !== undefined) return reopen(context, pastOf(resolveSession(context, session)), choices);
    const recent = (): Promise<Past[]> =>
      recentConversations(context, { harness, cwd: cwd && chooseFolder(context, cwd), limit: LISTED });
    const reader = JSON.stringify(context.caller.route ?? context.caller.role);
    if (which === undefined) {
      const conversations = await recent();
      listings(context).set(
        reader,
        conversations.map(({ id, sessionId }) => sessionId ?? id),
      );
      return { conversations };
    }
    const isLast = /^last$/i.test(which.trim());
    if (!isLast && !/^\d{1,2}$/.test(which.trim()))
      return reopen(context, await findPast(context, which, harness), choices);
    // A number means the list as it was shown, though newer conversations may have come since.
    const ids =
      (isLast ? undefined : listings(context).get(reader)) ??
      (await recent()).map(({ id, sessionId }) => sessionId ?? id);
    // A session may be named after an issue's number.
    const named = context.store.sessions.named(which.trim());
    const id = ids[isLast ? 0 : Number(which) - 1] ?? named?.id;
    if (named && id !== named.id) {
      throw new PanewardError(
        "usage",
        `"${named.name}" is a session's name, and also means another conversation in the list.`,
        `Give the id: ${named.id} for that session, or ${id} for the other.`,
      );
    }
    if (!id)
      throw new PanewardError("not_found", `There is no conversation ${which}.`, "See the recent ones: acc resume");
    return reopen(context, await findPast(context, id, harness), choices);
  },
  present(output) {
    if ("session" in output) return presentLaunched(output);
    if (output.conversations.length === 0) return [line("There are no conversations to resume.")];
    const rows = output.conversations.map(({ name, harness, updatedAt, open, title, cwd }, index) => [
      String(index + 1),
      name ?? "",
      harness,
      `${formatAge(updatedAt)} ago${open ? ", open" : ""}`,
      oneLine(title, 50),
      cwd,
    ]);
    return [
      { kind: "table", head: ["#", "Session", "Agent", "Used", "About", "Folder"], rows },
      line("Take one up with: acc resume N", "muted"),
    ];
  },
});

function listings({ store }: Context): Records<string[]> {
  return store.records("listing");
}
