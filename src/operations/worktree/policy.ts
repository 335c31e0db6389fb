import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import * as z from "zod/mini";
import { line } from "../../core/document.ts";
import { PanewardError } from "../../core/errors.ts";
import { expandHome } from "../../core/home.ts";
import { optional } from "../../core/schema.ts";
import { loosens, POLICIES, POLICY_MEANINGS } from "../../worktree/policy.ts";
import { findRepository } from "../../worktree/repository.ts";
import { type Context, defineOperation } from "../operation.ts";
import { resolveSession } from "../resolve.ts";
import { policiesIn, policyOf } from "./rights.ts";

export default defineOperation({
  input: z.strictObject({
    policy: optional(
      "The policy to set, or `reset` for none. Without it, policies are shown.",
      z.enum([...POLICIES, "reset"]),
    ),
    cwd: optional("A folder of the repository. By default, the current one.", z.string()),
    session: optional("Take the repository from this session.", z.string()),
    all: optional("Show the policy of every repository that has one.", z.boolean()),
  }),
  positional: "policy",
  output: z.object({
    policies: z.array(z.object({ repository: z.string(), policy: z.nullable(z.enum(POLICIES)), exists: z.boolean() })),
  }),
  examples: ["policy", "policy pr-required", "policy reset --cwd ~/code/old-app"],
  async run({ policy, cwd, session, all }, context) {
    const policies = policiesIn(context.store);
    const repository = all ? null : await repositoryMeant(context, cwd, session);
    if (policy !== undefined) {
      if (!repository)
        throw new PanewardError("usage", "A policy is for one repository.", "Name its folder with --cwd");
      const next = policy === "reset" ? null : policy;
      if (
        context.caller.role !== "person" &&
        (next || existsSync(repository)) &&
        loosens(policyOf(context, repository), next)
      ) {
        throw new PanewardError(
          "refused",
          "Only a person may loosen a repository's policy.",
          `The user can send: /acc policy ${policy} --cwd ${JSON.stringify(repository)}`,
        );
      }
      if (next) policies.set(repository, next);
      else policies.delete(repository);
    }
    const folders = repository ? [repository] : policies.entries().map(([folder]) => folder);
    return {
      policies: folders.map((folder) => ({
        repository: folder,
        policy: policyOf(context, folder),
        exists: existsSync(folder),
      })),
    };
  },
  present({ policies }) {
    if (policies.length === 0) return [line(`No repository has a policy. Choose from: ${POLICIES.join(", ")}`)];
    return policies.flatMap(({ repository, policy, exists }) => [
      line(`${repository}${exists ? "" : " (deleted)"}: ${policy ?? "no policy"}`, "heading"),
      line(POLICY_MEANINGS[policy ?? "none"], "muted"),
    ]);
  },
});

/** Null if none was named and the caller stands in none. */
async function repositoryMeant(
  context: Context,
  cwd: string | undefined,
  session: string | undefined,
): Promise<string | null> {
  const { caller, settings, store } = context;
  const expand = (path?: string): string | undefined => path && expandHome(path, caller.env);
  const here = caller.cwd ?? expand(settings.defaultWorkdir);
  if (cwd === undefined) {
    const ref = session ?? (caller.cwd ? undefined : caller.defaultSessionId);
    if (ref !== undefined) return resolveSession(context, ref).project;
    return (here && (await findRepository(here, caller.env))?.root) || null;
  }
  const typed = expand(cwd.trim()) ?? "";
  if (!here && !isAbsolute(typed)) throw new PanewardError("usage", `Give the whole path of ${typed}.`);
  const folder = realAsFarAsItGoes(resolve(here ?? "/", typed));
  // A policy outlives its repository, and is then known by its path alone.
  if (policiesIn(store).get(folder)) return folder;
  const repository = await findRepository(folder, caller.env);
  if (repository) return repository.root;
  throw new PanewardError(
    "not_found",
    `${folder} is not a git repository and has no policy.`,
    "See them with: acc policy --all",
  );
}

function realAsFarAsItGoes(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realAsFarAsItGoes(dirname(path)), basename(path));
}
