import { PanewardError } from "../../core/errors.ts";
import type { Records } from "../../store/records.ts";
import type { Store } from "../../store/store.ts";
import { type Actor, allows, POLICY_MEANINGS, type Policy, type Route } from "../../worktree/policy.ts";
import type { Context } from "../operation.ts";

/** By the repository's main folder. They are in paneward's state, where no commit can change them. */
export function policiesIn(store: Store): Records<Policy> {
  return store.records("repository-policy");
}

export function policyOf({ store }: Context, project: string): Policy | null {
  return policiesIn(store).get(project) ?? null;
}

export function actorOf({ caller }: Context): Actor {
  return caller.role === "paneward" ? "strategy" : caller.role;
}

export function requireRight(context: Context, project: string, route: Route, actor: Actor): void {
  const policy = policyOf(context, project);
  if (allows(policy, route, actor)) return;
  throw new PanewardError(
    "refused",
    `The policy of ${project} is ${policy ?? "not set"}. ${POLICY_MEANINGS[policy ?? "none"]}`,
    "A person can change it with: acc policy",
  );
}
