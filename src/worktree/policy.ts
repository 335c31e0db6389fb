import type { Worktree } from "../core/worktree.ts";

export const POLICIES = ["pr-required", "pr-allowed", "never-pr", "manual"] as const;
export type Policy = (typeof POLICIES)[number];

export type Route = "merge" | "pr";
/** `strategy` is an explicit auto-merge or auto-pr at work. */
export type Actor = "person" | "orchestrator" | "strategy";

const ANYONE: Actor[] = ["person", "orchestrator", "strategy"];

/** Who may take each route. With no policy, nobody has said that a model may merge. */
const RIGHTS: Record<Policy | "none", Record<Route, Actor[]>> = {
  none: { merge: ["person", "strategy"], pr: ANYONE },
  "pr-required": { merge: [], pr: ANYONE },
  "pr-allowed": { merge: ANYONE, pr: ANYONE },
  "never-pr": { merge: ANYONE, pr: [] },
  manual: { merge: ["person"], pr: ["person"] },
};

export const POLICY_MEANINGS: Record<Policy | "none", string> = {
  none: "A person or auto-merge may merge. Anyone may open a pull request.",
  "pr-required": "Work lands by pull request only.",
  "pr-allowed": "Merges and pull requests are both allowed, for the orchestrator too.",
  "never-pr": "Work lands by merge only, and the orchestrator may merge.",
  manual: "Only a person merges or opens a pull request.",
};

export function allows(policy: Policy | null, route: Route, actor: Actor): boolean {
  return RIGHTS[policy ?? "none"][route].includes(actor);
}

/** Whether a change of policy lets anyone do what they could not before. */
export function loosens(from: Policy | null, to: Policy | null): boolean {
  return (["merge", "pr"] as const).some((route) =>
    ANYONE.some((actor) => allows(to, route, actor) && !allows(from, route, actor)),
  );
}

/** Whether the decision on a worktree is the person's, whatever the policy lets a model do. */
export function isPersonsDecision({ strategy, escalated, postponed }: Worktree): boolean {
  return strategy === "ask" || escalated === true || postponed === true;
}
