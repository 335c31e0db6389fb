import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PanewardError } from "../../core/errors.ts";
import type { Command, Harness, LaunchSpec } from "../../core/harness.ts";
import type { Settings } from "../../core/settings/index.ts";
import { AGENTS, type Agent, agentFor, knownAgent } from "./agents.ts";
import { type Launch, linkFiles } from "./link.ts";

/** The known agents and the configured ones, less those that are turned off. `taken` are other harnesses' names. */
export function acpHarnesses(settings: Settings, taken: string[]): Harness[] {
  const configured = Object.keys(settings.harnesses).filter((name) => settings.harnesses[name]?.command);
  const ids = new Set([...AGENTS.map(({ id }) => id), ...configured]);
  return [...ids].filter((id) => !taken.includes(id) && !switchOf(id, settings)).map(acpHarness);
}

export function acpHarnessNamed(name: string, settings: Settings): Harness | undefined {
  const id = settings.harnesses[name]?.command ? name : knownAgent(name)?.id;
  if (!id) return undefined;
  const key = switchOf(id, settings);
  if (!key) return acpHarness(id);
  const message = `${agentFor(id).title} is turned off by the setting nativeAgents.${key}.`;
  throw new PanewardError("refused", message, "Set it to true, or choose another harness.");
}

/** The key of `nativeAgents` that turns an agent off, if one does. */
function switchOf(id: string, { nativeAgents }: Settings): string | undefined {
  const idOf = (name: string): string => knownAgent(name.toLowerCase())?.id ?? name;
  return Object.keys(nativeAgents).find((key) => !nativeAgents[key] && idOf(key) === idOf(id));
}

export function acpHarness(id: string): Harness {
  const agent = agentFor(id);
  const { title, executables, install, capabilities, caveat, tested = [], locationVariables = [] } = agent;
  return {
    id,
    title,
    executables,
    install,
    capabilities,
    caveat,
    versions: { tested },
    nestingVariables: agent.nestingVariables ?? /^$/,
    locationVariables,
    command: (spec) => command(agent, spec),
    // Only a running agent can list them, which would cost every `acc resume` seconds for each agent.
    conversations: async () => [],
    models: async (query) => (await import("./models.ts")).modelsOf(argvOf(agent, query), query),
  };
}

async function command(agent: Agent, spec: LaunchSpec): Promise<Command> {
  const { cwd, sessionDir, model, effort, permissionMode, resume } = spec;
  const launch: Launch = { agentId: agent.id, cwd, sessionDir, model, effort, permissionMode, resume };
  const files = linkFiles(sessionDir);
  rmSync(files.dir, { recursive: true, force: true });
  mkdirSync(files.dir, { mode: 0o700 });
  writeFileSync(files.launch, JSON.stringify(launch));
  writeFileSync(files.orders, "");
  return {
    argv: [process.execPath, join(spec.runtimeDir, "acp-client.cjs"), files.launch, ...argvOf(agent, spec)],
    env: (await agent.environment?.(spec)) ?? {},
    conversationId: resume && !resume.fork ? resume.conversationId : null,
  };
}

/** A configured command may have the protocol's arguments already, as it must in other clients. */
function argvOf(agent: Agent, program: Pick<LaunchSpec, "executable" | "arguments">): string[] {
  const missing = agent.arguments.filter((argument) => !program.arguments.includes(argument));
  return [program.executable, ...program.arguments, ...missing];
}
