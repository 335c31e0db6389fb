import * as z from "zod/mini";
import { type Block, line } from "../../core/document.ts";
import { formatAge } from "../../core/duration.ts";
import { PanewardError } from "../../core/errors.ts";
import { optional } from "../../core/schema.ts";
import { parseSpan } from "../../core/unattended.ts";
import { WORKTREE_STATES } from "../../core/worktree.ts";
import { Git } from "../../worktree/git.ts";
import { dropKeepings, readKeepings } from "../../worktree/kept.ts";
import { defineOperation } from "../operation.ts";
import { jobsFor, onlySessionField } from "./listing.ts";

const row = z.object({
  session: z.string(),
  id: z.string(),
  repository: z.string(),
  state: z.enum(WORKTREE_STATES),
  /** Null while the session still has a worktree. */
  removedAt: z.nullable(z.number()),
  refs: z.array(z.string()),
  folders: z.array(z.string()),
});
type Row = z.output<typeof row>;

export default defineOperation({
  input: z.strictObject({
    session: onlySessionField,
    olderThan: optional("Only worktrees that were removed longer ago than this, such as 30d.", z.string()),
    drop: optional("Delete what is listed, for good. It needs -s or --older-than.", z.boolean()),
  }),
  output: z.object({ dropped: z.boolean(), kept: z.array(row) }),
  examples: ["kept", "kept --older-than 30d --drop", "kept -s fix-auth --drop"],
  async run({ session, olderThan, drop = false }, context) {
    if (drop && context.caller.role !== "person") {
      throw new PanewardError("refused", "Only a person may delete work that was kept.");
    }
    if (drop && session === undefined && olderThan === undefined) {
      throw new PanewardError("usage", "Say what to delete for good.", "Add -s NAME, or --older-than 30d");
    }
    const before = olderThan === undefined ? undefined : Date.now() - parseSpan(olderThan);
    const jobs = jobsFor(context, session, 0).filter(
      ({ worktree }) => !before || (worktree.removedAt ?? Infinity) < before,
    );
    const kept: Row[] = [];
    for (const [repository, ofRepository] of Map.groupBy(jobs, ({ repo }) => repo.folder)) {
      const repo = new Git(repository, context.caller.env);
      // What it kept has gone with it.
      if (!(await repo.ask(["rev-parse", "--git-dir"]))) continue;
      const keepingsOf = await readKeepings(repo);
      for (const job of ofRepository) {
        const { branch, state, removedAt = null } = job.worktree;
        const keepings = keepingsOf(branch);
        if (keepings.refs.length + keepings.folders.length === 0) continue;
        kept.push({ session: job.name, id: job.id, repository, state, removedAt, ...keepings });
        if (!drop) continue;
        await job.exclusively(() => dropKeepings(repo, keepings));
        job.update({ recoveryRef: undefined });
      }
    }
    return { dropped: drop, kept };
  },
  present({ dropped, kept }) {
    if (kept.length === 0) return [line(dropped ? "There was nothing to delete." : "Nothing is kept.")];
    const blocks = kept.flatMap(({ session, repository, state, removedAt, refs, folders }): Block[] => [
      line(`${session} (${state}${removedAt ? `, ${formatAge(removedAt)} ago` : ""}) in ${repository}`, "heading"),
      { kind: "code", text: [...refs, ...folders].join("\n") },
    ]);
    return dropped
      ? [...blocks, line("All of this has been deleted.", "good")]
      : [...blocks, line("None of it expires. To delete it for good, add --drop to -s or --older-than.", "muted")];
  },
});
