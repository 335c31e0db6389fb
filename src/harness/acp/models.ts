import { client, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";
import type { LaunchSpec } from "../../core/harness.ts";
import { AgentProcess } from "./agent-process.ts";
import { modelName, offerOf } from "./offers.ts";

const PATIENCE_MS = 60_000;

/** An agent names its models only for a session, so one is opened, and left without a word. */
export async function modelsOf(argv: string[], where: Pick<LaunchSpec, "cwd" | "env">): Promise<string[]> {
  const agent = new AgentProcess(client(), argv, where);
  const timer = setTimeout(() => agent.stop(), PATIENCE_MS);
  try {
    const { agentCapabilities } = await agent.peer.request("initialize", { protocolVersion: PROTOCOL_VERSION });
    const opened = await agent.peer.request("session/new", { cwd: where.cwd, mcpServers: [] });
    if (agentCapabilities?.sessionCapabilities?.delete) {
      await agent.peer.request("session/delete", { sessionId: opened.sessionId }).catch(() => {});
    }
    return [...new Set(offerOf(opened, "model")?.values.map(modelName))];
  } finally {
    clearTimeout(timer);
    await agent.stop();
  }
}
