import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { PanewardError } from "../../core/errors.ts";
import type { Command, LaunchSpec } from "../../core/harness.ts";
import { codexHome } from "./home.ts";
import { INTERRUPT, SUBMIT } from "./keys.ts";
import { accessFor, PRESETS } from "./modes.ts";

/** Codex passes any word on to the model's provider, where a wrong one fails the first turn. */
const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max", "ultra", "persistent"];

export async function command(spec: LaunchSpec): Promise<Command> {
  const { resume, model, effort } = spec;
  if (effort && !EFFORTS.includes(effort)) {
    throw new PanewardError("usage", `Codex has no effort "${effort}".`, `Use one of: ${EFFORTS.join(", ")}.`);
  }
  const { sandbox, approval, reviewer } = PRESETS[accessFor(spec.permissionMode)];
  const settingsFile = join(codexHome(spec.env), "config.toml");
  const settings = existsSync(settingsFile) ? readFileSync(settingsFile, "utf8") : "";
  // JSON strings, lists and booleans are TOML too.
  const overrides = Object.entries({
    approvals_reviewer: reviewer,
    model_reasoning_effort: effort,
    plan_mode_reasoning_effort: effort,
    check_for_update_on_startup: false,
    "notice.hide_rate_limit_model_nudge": true,
    "tui.effects.starfield": false,
    "tui.effects.welcome": false,
    "tui.resume_cwd": "current",
    "tui.terminal_title": ["activity", "run-state", "thread-id"],
    "tui.keymap.composer.submit": ["enter", SUBMIT.codex],
    "tui.keymap.chat.interrupt_turn": ["esc", INTERRUPT.codex],
  }).flatMap(([key, value]) => (value === null ? [] : `${key}=${JSON.stringify(value)}`));

  return {
    argv: [
      spec.executable,
      ...(resume ? [resume.fork ? "fork" : "resume", resume.conversationId] : []),
      ...spec.arguments,
      // The shared server would own the log, and finish a turn after the pane is gone.
      "--no-daemon",
      `--sandbox=${sandbox}`,
      `--ask-for-approval=${approval}`,
      ...(model ? [`--model=${unqualified(model, settings)}`] : []),
      ...[...overrides, ...trustFor(spec.cwd, settings)].flatMap((override) => ["-c", override]),
    ],
    env: {},
    conversationId: resume && !resume.fork ? resume.conversationId : null,
  };
}

/**
 * Trusts the launched folder for this run. Codex's dialog would trust its whole repository for good, in the user's
 * settings. Where those distrust any folder, that must not be overridden, so it is left to Codex to ask.
 */
function trustFor(cwd: string, settings: string): string[] {
  if (/trust_level["']?\s*=\s*["']untrusted/.test(settings)) return [];
  return [`projects={${JSON.stringify(realpathSync(cwd))}={trust_level="trusted"}}`];
}

/** Codex takes the model without its provider. But to a router such as OpenRouter, the slash is part of the name. */
function unqualified(model: string, settings: string): string {
  const setting = (key: string): string | undefined =>
    new RegExp(`^\\s*${key}\\s*=\\s*["'](.*?)["']`, "m").exec(settings)?.[1];
  const [provider = "", ...name] = model.split("/");
  const isProvider = ["openai", "openai-codex", "codex", setting("model_provider")?.toLowerCase()].includes(
    provider.toLowerCase(),
  );
  return name.length > 0 && isProvider && !setting("model")?.includes("/") ? name.join("/") : model;
}
