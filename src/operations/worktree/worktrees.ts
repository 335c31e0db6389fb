import { basename } from "node:path";
import * as z from "zod/mini";
import { line } from "../../core/document.ts";
import { optional } from "../../core/schema.ts";
import { oneLine } from "../../core/text.ts";
import { DAY_MS } from "../../core/time.ts";
import { WORKTREE_STATES, WORKTREE_STRATEGIES } from "../../core/worktree.ts";
import { defineOperation } from "../operation.ts";
import { jobsFor, onlySessionField, refresh } from "./listing.ts";

export default defineOperation({
  input: z.strictObject({
    session: onlySessionField,
    all: optional("Include those that were removed more than a day ago.", z.boolean()),
  }),
  output: z.object({
    worktrees: z.array(
      z.object({
        session: z.string(),
        id: z.string(),
        state: z.enum(WORKTREE_STATES),
        strategy: z.enum(WORKTREE_STRATEGIES),
        repository: z.string(),
        path: z.string(),
        branch: z.string(),
        base: z.nullable(z.string()),
        removed: z.boolean(),
        postponed: z.boolean(),
        pullRequest: z.optional(z.string()),
        recoveryRef: z.optional(z.string()),
        problem: z.optional(z.string()),
      }),
    ),
  }),
  examples: ["worktrees", "worktrees -s fix-auth"],
  async run({ session, all }, context) {
    const jobs = jobsFor(context, session, all ? 0 : Date.now() - DAY_MS);
    const problems = await refresh(jobs);
    const worktrees = jobs.map(({ id, name, repo, worktree }) => {
      const { state, strategy, path, branch, base, removedAt, postponed, pr, recoveryRef } = worktree;
      return {
        ...{ session: name, id, state, strategy, repository: repo.folder, path, branch, base, recoveryRef },
        removed: removedAt !== undefined,
        postponed: postponed === true,
        pullRequest: pr?.url,
        problem: problems.get(id),
      };
    });
    return { worktrees };
  },
  present({ worktrees }) {
    if (worktrees.length === 0) return [line("There are no worktrees.")];
    const rows = worktrees.map((row) => {
      const notes = [row.removed && "removed", row.postponed && "put off", row.pullRequest, row.problem];
      const note = oneLine(notes.filter(Boolean).join(", "));
      return [row.session, row.state, basename(row.repository), row.branch, row.base ?? "", note];
    });
    return [{ kind: "table", head: ["Session", "State", "Repository", "Branch", "Base", "Note"], rows }];
  },
});
