import * as z from "zod/mini";
import { PanewardError } from "../../core/errors.ts";
import type { ReviewTarget } from "../../core/request.ts";
import { optional } from "../../core/schema.ts";
import { defineOperation } from "../operation.ts";
import { resolveSession, sessionField } from "../resolve.ts";
import { presentSent, sentSchema } from "../sessions/sent.ts";
import { checkMessage } from "../submit.ts";
import { beginAction } from "./acting.ts";

const revision = z.string().check(z.regex(/^[^\s-]\S{0,255}$/, "Give a branch or a commit."));

export default defineOperation({
  input: z.strictObject({
    session: sessionField,
    base: optional(
      "Review the branch against this one. In a worktree, that is the default, against its base.",
      revision,
    ),
    uncommitted: optional("Review the uncommitted changes. Outside a worktree, that is the default.", z.boolean()),
    commit: optional("Review this commit.", revision),
    instructions: optional("What to review, in your own words.", z.string()),
  }),
  output: sentSchema,
  positional: "instructions",
  examples: ["review", "review --base main", "review --commit HEAD~1", 'review "Look for races in the cache"'],
  async run({ base, uncommitted, commit, instructions, ...input }, context) {
    const session = resolveSession(context, input.session);
    if ([base, uncommitted, commit, instructions].filter(Boolean).length > 1) {
      throw new PanewardError("usage", "Give one of --base, --uncommitted, --commit or instructions.");
    }
    if (instructions) checkMessage(instructions);
    const against = base ?? (uncommitted ? undefined : (session.worktree?.base ?? session.worktree?.start));
    let target: ReviewTarget = against ? { kind: "branch", base: against } : { kind: "uncommitted" };
    if (commit) target = { kind: "commit", sha: commit };
    if (instructions) target = { kind: "custom", instructions };
    return beginAction(context, session, { kind: "review", target }, "the review has begun");
  },
  present: presentSent,
});
