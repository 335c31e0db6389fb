import type { Capability, Harness, LaunchSpec } from "../../core/harness.ts";
import { PERMISSION_MODES, type PermissionMode } from "../../core/session.ts";
import { linkDir, writeNote } from "../opencode/link.ts";
import { kiloEnvironment } from "./kilo.ts";

/** What the protocol does not tell about an agent, or tells only once it runs. */
export interface Agent extends Pick<Harness, "id" | "title" | "executables" | "install" | "capabilities" | "caveat"> {
  tested?: string[];
  /** Those that make it speak the protocol. */
  arguments: string[];
  nestingVariables?: RegExp;
  locationVariables?: string[];
  /** How one logs in to it. */
  login?: string;
  /** Its own mode for each of paneward's. Where it has none, it gets the one for `default`. */
  modes: Partial<Record<PermissionMode, string>>;
  /** It asks to leave plan mode. Of any other agent in plan mode, a turn's last words are the plan. */
  submitsPlans?: boolean;
  compactCommand?: string;
  /** What the `usage` of a turn's response counts, which differs between agents. Unset, it is not used. */
  turnUsage?: "turn" | "run";
  /** Variables that hold it to the permission mode. */
  environment?(spec: LaunchSpec): Promise<Record<string, string>>;
  /** Tells what `environment` set up that the mode has changed. */
  onMode?(sessionDir: string, mode: PermissionMode): void;
}

const FULL: Capability[] = [
  "plan",
  "questions",
  "multiSelect",
  "tasks",
  "resume",
  "fork",
  "compact",
  "effort",
  "usage",
];
const COPILOT_MODES = "https://agentclientprotocol.com/protocol/session-modes";

export const AGENTS: Agent[] = [
  {
    id: "copilot",
    title: "GitHub Copilot CLI",
    executables: ["copilot"],
    arguments: ["--acp", "--stdio"],
    install: "npm install -g @github/copilot",
    login: "copilot login",
    capabilities: ["plan", "resume", "effort", "usage"],
    turnUsage: "run",
    // Inherited from an outer Copilot or a shell profile, the first would grant every tool.
    nestingVariables: /^(COPILOT_ALLOW_ALL|COPILOT_CLI)$/,
    locationVariables: ["COPILOT_HOME"],
    modes: { plan: `${COPILOT_MODES}#plan`, default: `${COPILOT_MODES}#agent` },
  },
  {
    id: "kilocode",
    title: "Kilo Code",
    executables: ["kilo", "kilocode"],
    arguments: ["acp"],
    install: "npm install -g @kilocode/cli",
    login: "kilo auth login",
    capabilities: ["plan", "tasks", "resume"],
    locationVariables: ["KILO_CONFIG", "KILO_CONFIG_DIR"],
    modes: { plan: "plan", default: "code" },
    environment: async (spec) => kiloEnvironment(spec),
  },
  {
    id: "opencode-acp",
    title: "OpenCode (ACP)",
    executables: ["opencode", "opencode2"],
    arguments: ["acp"],
    install: "npm install -g @opencode/cli",
    login: "opencode auth login",
    tested: ["2.2.5"],
    capabilities: FULL,
    nestingVariables: /^(OPENCODE|OPENCODE_SESSION_ID|OPENCODE_TERMINAL|AGENT|AI_AGENT)$/,
    locationVariables: ["OPENCODE_DB", "OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR"],
    modes: { plan: "plan", default: "build", acceptEdits: "build", auto: "build", bypassPermissions: "build" },
    compactCommand: "/compact",
    turnUsage: "turn",
    // By itself it allows everything. The plugin that guards its TUI guards this mode too.
    environment: async (spec) => (await (await import("../opencode/command.ts")).command(spec)).env,
    onMode: (sessionDir, mode) => writeNote(linkDir(sessionDir), "mode", mode),
  },
  {
    id: "pi",
    title: "Pi",
    executables: ["pi-acp"],
    arguments: [],
    install: "npm install -g pi-acp @earendil-works/pi-coding-agent",
    login: "pi",
    capabilities: ["resume", "effort"],
    locationVariables: ["PI_CODING_AGENT_DIR"],
    modes: {},
    caveat:
      "Pi runs commands and edits files without asking, in every permission mode, unless an extension of yours asks.",
  },
  {
    id: "qwen",
    title: "Qwen Code",
    executables: ["qwen"],
    arguments: ["--acp"],
    install: "npm install -g @qwen-code/qwen-code",
    login: "qwen",
    tested: ["0.35.1"],
    capabilities: FULL,
    nestingVariables: /^QWEN_CODE(_SESSION_ID)?$/,
    locationVariables: ["QWEN_HOME", "QWEN_RUNTIME_DIR"],
    modes: { plan: "plan", default: "default", acceptEdits: "auto-edit", auto: "auto", bypassPermissions: "yolo" },
    submitsPlans: true,
    compactCommand: "/compress",
  },
];

/** Also by the names that OpenClaw's acpx plugin has for it, such as `acp-qwen`, and `opencode` in `nativeAgents`. */
export function knownAgent(name: string): Agent | undefined {
  const bare = name.replace(/^acp-/, "");
  return AGENTS.find(({ id }) => id === bare || id === `${bare}-acp`);
}

/** A name that is not built in stands for the command that is configured under it. */
export function agentFor(id: string): Agent {
  return (
    knownAgent(id) ?? {
      id,
      title: `The ACP agent ${id}`,
      executables: [],
      arguments: [],
      install: `correct the setting harnesses.${id}.command`,
      capabilities: ["questions", "multiSelect", "tasks", "resume", "effort"],
      modes: Object.fromEntries(PERMISSION_MODES.map((mode) => [mode, mode])),
      caveat: `paneward passes on what ${id} asks permission for, but cannot make it ask.`,
    }
  );
}
