import { existsSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { PanewardError } from "../../core/errors.ts";
import type { Harness } from "../../core/harness.ts";
import { expandHome } from "../../core/home.ts";
import type { Decider } from "../../core/prompt.ts";
import { isWider, type PermissionMode, type PLAN_APPROVALS } from "../../core/session.ts";
import type { Context } from "../operation.ts";
import { assertCan } from "../programs.ts";
import { callingWorker } from "../resolve.ts";

/** The folder named, else the caller's own, else the default one. */
export function chooseFolder({ caller, settings }: Context, named?: string): string {
  const expand = (path?: string): string | undefined => path && expandHome(path, caller.env);
  const base = caller.cwd ?? expand(settings.defaultWorkdir);
  const path = expand(named) ?? ".";
  if (!base && !isAbsolute(path)) {
    throw new PanewardError(
      "usage",
      "Which folder should the agent work in?",
      "Give --cwd with a full path, or set defaultWorkdir.",
    );
  }
  const folder = resolve(base ?? "/", path);
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    throw new PanewardError("usage", `There is no folder ${folder}.`);
  return realpathSync(folder);
}

/** Under an allow-list, the harness's own default is never used: it may not be on the list. */
export function chooseModel({ settings }: Context, harness: Harness, named?: string | null): string | null {
  const { defaultModel, allowedModels } = settings.harnesses[harness.id] ?? {};
  const model = named?.trim() || defaultModel || allowedModels?.find((pattern) => !pattern.includes("*"));
  if (!allowedModels || (model && allowedModels.some((pattern) => allows(pattern, model)))) return model ?? null;
  throw new PanewardError(
    "refused",
    model
      ? `The model ${model} is not allowed for ${harness.title}.`
      : `${harness.title} needs a model from its allow-list.`,
    `Give --model one of: ${allowedModels.join(", ") || "(the list is empty)"}`,
  );
}

export function chooseEffort({ settings }: Context, harness: Harness, named?: string | null): string | null {
  const effort = named?.trim().toLowerCase() || settings.harnesses[harness.id]?.reasoningEffort;
  if (effort) assertCan(harness, "effort");
  return effort ?? null;
}

export function chooseMode(context: Context, harness: Harness, named?: PermissionMode): PermissionMode {
  if (named === "plan") assertCan(harness, "plan");
  const mode = named ?? context.settings.permissionMode;
  assertWithinRights(context, mode);
  return mode === "plan" && !harness.capabilities.includes("plan") ? "default" : mode;
}

/** A model cannot get round permission prompts, its own or a session's, by having an agent work in a wider mode. */
export function assertWithinRights(context: Context, mode: PermissionMode): void {
  const { caller, settings } = context;
  const own = callingWorker(context)?.permissionMode;
  if (own && isWider(mode, own) && isWider(mode, "default")) {
    throw new PanewardError("refused", `A worker that must ask for permission cannot launch one in ${mode} mode.`);
  }
  const allowed = [settings.orchestratorMaxMode, settings.permissionMode, ...(own ? [own] : [])];
  if (caller.role === "orchestrator" && allowed.every((limit) => isWider(mode, limit))) {
    throw new PanewardError(
      "refused",
      `Only a person may put a session in ${mode} mode.`,
      "Choose a narrower mode. The user can launch it themselves, or raise the setting orchestratorMaxMode.",
    );
  }
}

export function choosePlanReviewer({ caller, settings }: Context, named?: (typeof PLAN_APPROVALS)[number]): Decider {
  // A model cannot lift the operator's rule that a person sees every plan.
  if (caller.role === "orchestrator") return [named, settings.planApproval].includes("ask") ? "person" : "orchestrator";
  return named === "approve" ? "paneward" : "person";
}

/** A pattern without a provider allows the model from any provider. */
function allows(pattern: string, model: string): boolean {
  const expression = new RegExp(`^${pattern.split("*").map(RegExp.escape).join(".*")}$`, "i");
  return expression.test(model) || expression.test(model.slice(model.indexOf("/") + 1));
}
