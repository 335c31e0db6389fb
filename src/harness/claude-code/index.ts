import { randomUUID } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { PanewardError } from "../../core/errors.ts";
import { CAPABILITIES, type Command, type Harness, type LaunchSpec } from "../../core/harness.ts";
import { conversations } from "./conversations.ts";
import { configDir, findTranscript, forkMarker } from "./files.ts";

/** Each stands for the newest model of its family. Any full id is passed on too. */
const MODEL_ALIASES = ["fable", "opus", "sonnet", "haiku"];
const EFFORTS = ["low", "medium", "high", "xhigh", "max"];

const claudeCode: Harness = {
  id: "claude-code",
  title: "Claude Code",
  executables: ["claude"],
  install: "npm install -g @anthropic-ai/claude-code",
  // Forms had another layout and other keys in 2.1.330.
  versions: { minimum: "2.1.345", tested: ["2.1.345", "2.1.358"] },
  capabilities: [...CAPABILITIES],
  nestingVariables:
    /^(CLAUDECODE|AI_AGENT|CLAUDE_(PID|EFFORT)|CLAUDE_CODE_(ENTRYPOINT|EXECPATH|SSE_PORT|SKIP_PROMPT_HISTORY|(CHILD|SESSION|MESSAGING|STARTER|PERSONS)_\w+))$/,
  locationVariables: ["CLAUDE_CONFIG_DIR"],
  command,
  conversations,
  models: async () => MODEL_ALIASES,
};

async function command(spec: LaunchSpec): Promise<Command> {
  const { model, permissionMode, resume } = spec;
  const effort = spec.effort?.toLowerCase();
  // Claude Code would start anyway, at an effort of its own choosing.
  if (effort && !EFFORTS.includes(effort)) {
    throw new PanewardError("usage", `Claude Code has no effort "${spec.effort}".`, `Use ${EFFORTS.join(", ")}.`);
  }
  if (permissionMode === "bypassPermissions" && process.getuid?.() === 0 && !spec.env.IS_SANDBOX) {
    const hint = "Run as another user, or choose another permission mode.";
    throw new PanewardError("usage", "Claude Code does not bypass permissions as root.", hint);
  }

  const config = configDir(spec.env, spec.cwd);
  if (resume && !findTranscript(config, resume.conversationId)) {
    const message = `Claude Code has no conversation ${resume.conversationId} in ${config}.`;
    throw new PanewardError("not_found", message, "It never had a message, or has been cleaned up. Launch a new one.");
  }

  const conversationId = resume && !resume.fork ? resume.conversationId : randomUUID();
  const argv = [spec.executable, "--settings", JSON.stringify(runSettings(spec)), ...spec.arguments];
  argv.push(`--permission-mode=${permissionMode}`);
  if (resume) argv.push(`--resume=${resume.conversationId}`);
  if (resume?.fork) {
    argv.push("--fork-session");
    await writeFile(forkMarker(spec.sessionDir, conversationId), "");
  }
  if (!resume || resume.fork) argv.push(`--session-id=${conversationId}`);
  if (model) argv.push(`--model=${model.replace(/^anthropic\//i, "")}`);
  if (effort) argv.push(`--effort=${effort}`);
  return { argv, env: {}, conversationId };
}

/** For this run only. In vim mode Escape would not interrupt, and the other renderer lays dialogs out differently. */
function runSettings({ attachmentsDir }: LaunchSpec): object {
  // A rule's path is a gitignore pattern, and an absolute one starts with two slashes.
  const attachments = `Read(/${attachmentsDir.replace(/[\\*?[\]]/g, "\\$&")}/*)`;
  return { editorMode: "normal", tui: "fullscreen", permissions: { allow: [attachments] } };
}

export default claudeCode;
