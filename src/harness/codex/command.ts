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
  const { resume, model } = spec;
  const effort = spec.effort?.toLowerCase();
  if (effort && !EFFORTS.includes(effort)) {
    throw new PanewardError("usage", `Codex has no effort "${spec.effort}".`, `Use one of: ${EFFORTS.join(", ")}.`);
  }
  const { sandbox, approval, reviewer } = PRESETS[accessFor(spec.permissionMode)];
  // JSON strings, lists and booleans are TOML too.
  const overrides = Object.entries({
    approvals_reviewer: reviewer,
    model_reasoning_effort: effort,
    plan_mode_reasoning_effort: effort,
    check_for_update_on_startup: false,
    "notice.hide_rate_limit_model_nudge": true,
    "tui.resume_cwd": "current",
    "tui.terminal_title": ["activity", "run-state", "thread-id"],
    "tui.keymap.composer.submit": ["enter", SUBMIT.codex],
    "tui.keymap.chat.interrupt_turn": ["esc", INTERRUPT.codex],
  }).flatMap(([key, value]) => (value === undefined ? [] : `${key}=${JSON.stringify(value)}`));

  return {
    argv: [
      spec.executable,
      ...(resume ? [resume.fork ? "fork" : "resume", resume.conversationId] : []),
      ...spec.arguments,
      // The shared server would own the log, and finish a turn after the pane is gone.
      "--no-daemon",
      `--sandbox=${sandbox}`,
      `--ask-for-approval=${approval}`,
      ...(model ? [`--model=${model.replace(/^(openai|openai-codex|codex)\//i, "")}`] : []),
      ...[...overrides, ...trustFor(spec)].flatMap((override) => ["-c", override]),
    ],
    env: {},
    conversationId: resume && !resume.fork ? resume.conversationId : null,
  };
}

/**
 * Trusts the launched folder for this run. Codex's dialog would trust its whole repository for good, in the user's
 * settings. Where those distrust any folder, that must not be overridden, so it is left to Codex to ask.
 */
function trustFor({ cwd, env }: LaunchSpec): string[] {
  const settings = join(codexHome(env), "config.toml");
  if (existsSync(settings) && /trust_level["']?\s*=\s*["']untrusted/.test(readFileSync(settings, "utf8"))) return [];
  return [`projects={${JSON.stringify(realpathSync(cwd))}={trust_level="trusted"}}`];
}
