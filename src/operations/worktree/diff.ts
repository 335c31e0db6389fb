import * as z from "zod/mini";
import { type Action, type Block, line } from "../../core/document.ts";
import { optional } from "../../core/schema.ts";
import { readChanges } from "../../worktree/changes.ts";
import { named } from "../../worktree/wording.ts";
import { defineOperation } from "../operation.ts";
import { sessionField } from "../resolve.ts";
import { findJob } from "./find.ts";
import { isBusy } from "./job.ts";
import { decisionActions, maskedPatch } from "./offer.ts";
import { changesSchema, statText, summaryOf, totalsOf } from "./summary.ts";

/** In characters. A terminal has a pager; a chat and a model have not. */
const SHELL_LIMIT = 4_000_000;
const CHAT_LIMIT = 12_000;
const MODEL_LIMIT = 60_000;

export default defineOperation({
  input: z.strictObject({
    session: sessionField,
    stat: optional("Show the commits and the diffstat only.", z.boolean()),
    path: optional("Show the patch for these files or folders only.", z.array(z.string())),
  }),
  output: z.object({
    session: z.string(),
    branch: z.string(),
    base: z.nullable(z.string()),
    changes: changesSchema,
    patch: z.string(),
    truncated: z.boolean(),
    withheld: z.array(z.string()),
    actions: z.array(
      z.union([
        z.object({
          label: z.string(),
          operation: z.string(),
          input: z.record(z.string(), z.unknown()),
          typed: z.string(),
        }),
        z.object({ label: z.string(), url: z.string() }),
      ]),
    ),
  }),
  examples: ["diff -s fix-auth", "diff -s fix-auth --stat", "diff -s fix-auth --path src/auth"],
  async run({ session, stat, path }, context) {
    const job = await findJob(context, session, { toLook: true });
    const { role, route } = context.caller;
    const survey = await job.survey();
    const changes = await readChanges(survey);
    const limit = role === "orchestrator" ? MODEL_LIMIT : route ? CHAT_LIMIT : SHELL_LIMIT;
    const patch = stat
      ? { patch: "", truncated: false, withheld: [] }
      : await maskedPatch(survey, changes, limit, path);
    const { branch, base, shown } = job.worktree;
    if (role !== "paneward") job.update({ shown: { ...shown, [role]: changes.id } });
    const decidable = role === "person" && !isBusy(job.session) && (await survey.hasWork());
    const actions: Action[] = decidable ? await decisionActions(job, changes) : [];
    return { session: job.name, branch, base, changes: summaryOf(changes), ...patch, actions };
  },
  present({ session, base, changes, patch, truncated, withheld, actions }) {
    const stat = statText(changes, 200);
    if (!stat) return [line(`${session} has no changes${base ? ` that ${base} lacks` : ""}.`)];
    const blocks: (Block | false)[] = [
      line(`${session} has changes${base ? ` for ${base}` : ""}: ${totalsOf(changes)} (id ${changes.id})`, "heading"),
      { kind: "code", text: stat },
      patch !== "" && { kind: "code", text: patch, language: "diff" },
      truncated && line("The patch is cut off here. See a part of it with --path", "attention"),
      withheld.length > 0 && line(`Not shown, as they may hold secrets: ${named(withheld)}`, "attention"),
      actions.length > 0 && { kind: "actions", actions },
    ];
    return blocks.filter((block) => block !== false);
  },
});
