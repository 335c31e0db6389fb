import { PanewardError } from "../../core/errors.ts";
import type { LaunchSpec } from "../../core/harness.ts";
import type { PermissionMode } from "../../core/session.ts";

const VARIABLE = "KILO_PERMISSION";
const ASK = { "*": "ask" };
/** These wait for an answer without telling the client, so the turn would never end. */
const UNANSWERABLE = { question: "deny", suggest: "deny" };
/** By itself, Kilo Code edits files and runs many commands unasked. */
const RULES: Record<PermissionMode, object> = {
  plan: { bash: ASK, webfetch: "ask", edit: ASK },
  default: { bash: ASK, webfetch: "ask", edit: ASK },
  acceptEdits: { bash: ASK, webfetch: "ask" },
  auto: {},
  bypassPermissions: {},
};

/** Rules that the user has put in the same variable stand. */
export function kiloEnvironment({ permissionMode, env }: LaunchSpec): Record<string, string> {
  try {
    const own = JSON.parse(env[VARIABLE] || "{}");
    return { [VARIABLE]: JSON.stringify({ ...RULES[permissionMode], ...own, ...UNANSWERABLE }) };
  } catch {
    throw new PanewardError(
      "usage",
      `${VARIABLE} is not JSON, so paneward cannot add its rules.`,
      "Correct or unset it.",
    );
  }
}
