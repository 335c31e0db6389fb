import type { PermissionMode } from "../../../core/session.ts";
import type { Rule } from "./api.ts";

/** They change nothing by themselves. What a subagent or an `execute` script goes on to do is asked about. */
const HARMLESS = ["read", "glob", "grep", "question", "todowrite", "skill", "subagent", "execute"];
const OUTSIDE = "external_directory";

/** For each mode, what a blanket allowance no longer covers, and what of that it still does. */
const GUARDS: Record<PermissionMode, { asks: string[]; except: string[] }> = {
  plan: { asks: ["*", "shell", "edit", OUTSIDE], except: HARMLESS },
  default: { asks: ["*", "shell", "edit", OUTSIDE], except: HARMLESS },
  acceptEdits: { asks: ["*", "shell", OUTSIDE], except: [...HARMLESS, "edit"] },
  auto: { asks: [OUTSIDE], except: [] },
  bypassPermissions: { asks: [], except: [] },
};

/**
 * Turns blanket allowances into questions, each in its own place. Appending an `ask` rule would instead override
 * every `deny` before it, the plan agent's ban on edits among them.
 */
export function tighten(rules: Rule[], mode: PermissionMode, ownFolders: string[]): Rule[] {
  const { asks, except } = GUARDS[mode];
  return rules.flatMap((rule) => {
    if (rule.effect !== "allow" || rule.resource !== "*") return [rule];
    const covered = (action: string): boolean => rule.action === "*" || rule.action === action;
    return [
      rule,
      ...asks.filter(covered).map((action): Rule => ({ action, resource: "*", effect: "ask" })),
      ...except.filter(covered).map((action): Rule => ({ action, resource: "*", effect: "allow" })),
      ...(covered(OUTSIDE) ? ownFolders : []).map(
        (folder): Rule => ({ action: OUTSIDE, resource: `${folder}/*`, effect: "allow" }),
      ),
    ];
  });
}
