import { randomBytes } from "node:crypto";
import { mkdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PanewardError } from "../../core/errors.ts";
import type { Command, LaunchSpec } from "../../core/harness.ts";
import type { Environment } from "../../core/session.ts";
import { type Launch, linkDir, writeNote } from "./link.ts";
import { ownFolders } from "./locations.ts";

/** Settings for one run, laid over the user's files: the server's and the TUI's. */
const SETTINGS = "OPENCODE_CONFIG_CONTENT";
const TUI_SETTINGS = "OPENCODE_CLI_CONFIG_CONTENT";

export async function command(spec: LaunchSpec): Promise<Command> {
  const { resume, model, effort } = spec;
  const launch: Launch = {
    linkDir: linkDir(spec.sessionDir),
    cwd: realpathSync(spec.cwd),
    ownFolders: ownFolders(spec.env),
    conversation: resume
      ? { id: resume.conversationId, action: resume.fork ? "fork" : "resume" }
      : { id: `ses_${randomBytes(13).toString("hex")}`, action: "create" },
    plan: spec.permissionMode === "plan",
    model,
    effort,
  };
  rmSync(launch.linkDir, { recursive: true, force: true });
  mkdirSync(launch.linkDir, { mode: 0o700 });
  writeNote(launch.linkDir, "mode", spec.permissionMode);

  const settings = settingsIn(spec.env, SETTINGS);
  const tuiSettings = settingsIn(spec.env, TUI_SETTINGS);
  return {
    // Without its own server, the work would happen in a shared background service and outlive the pane.
    argv: [spec.executable, ...spec.arguments, "--standalone", launch.cwd],
    env: {
      [SETTINGS]: JSON.stringify({
        ...settings,
        plugins: [...(settings.plugins ?? []), writePlugin(spec, launch)],
        // These two are for a person who starts a conversation or changes the agent in the pane.
        ...(model?.includes("/") && { model: effort ? `${model}#${effort}` : model }),
        ...(launch.plan && { default_agent: "plan" }),
      }),
      [TUI_SETTINGS]: JSON.stringify({
        ...tuiSettings,
        session: { ...tuiSettings.session, permissions: "prompt" },
        prompt: { ...tuiSettings.prompt, paste: "compact" },
        // Tabs are shared with the user's other windows, and the release notes are a dialog.
        tabs: { mode: "off" },
        highlights: false,
      }),
      OPENCODE_DISABLE_AUTOUPDATE: "1",
    },
    conversationId: resume?.fork ? null : launch.conversation.id,
  };
}

/** OpenCode wants a folder with one entry for each of its processes. Returns that folder. */
function writePlugin({ sessionDir, runtimeDir }: LaunchSpec, launch: Launch): string {
  const dir = join(sessionDir, "opencode-plugin");
  const bundle = JSON.stringify(pathToFileURL(join(runtimeDir, "opencode-plugin.mjs")));
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  writeFileSync(
    join(dir, "server.mjs"),
    `import { serverHalf } from ${bundle};
export default serverHalf(${JSON.stringify(launch)}, ${JSON.stringify([SETTINGS, TUI_SETTINGS])});\n`,
  );
  writeFileSync(
    join(dir, "tui.mjs"),
    `import * as solid from "solid-js";
import { tuiHalf } from ${bundle};
export default tuiHalf(${JSON.stringify(launch)}, solid);\n`,
  );
  return dir;
}

function settingsIn(env: Environment, variable: string): { plugins?: unknown[]; session?: object; prompt?: object } {
  try {
    return { ...JSON.parse(env[variable] || "{}") };
  } catch {
    throw new PanewardError(
      "usage",
      `${variable} is not plain JSON, so paneward cannot add its own settings to it.`,
      "Remove its comments and trailing commas, or move it to OpenCode's settings file.",
    );
  }
}
