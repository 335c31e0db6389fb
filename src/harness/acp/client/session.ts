import {
  type AgentCapabilities,
  type ClientContext,
  PROTOCOL_VERSION,
  type SessionUpdate,
} from "@agentclientprotocol/sdk";
import type { Fact } from "../../../core/harness.ts";
import { PERMISSION_MODES, type PermissionMode } from "../../../core/session.ts";
import type { Agent } from "../agents.ts";
import type { Launch } from "../link.ts";
import { type Category, modelName, type Opened, offerOf, valueNamed } from "../offers.ts";
import { QWEN_CAPABILITIES } from "./qwen.ts";

const LISTED_VALUES = 30;

/** The agent's side of the conversation: its id, model, effort and mode. */
export class AgentSession {
  /** Undefined until it is open. Before that, updates only replay its history. */
  id: string | undefined;
  mode: PermissionMode;
  readonly #peer: ClientContext;
  readonly #agent: Agent;
  readonly #launch: Launch;
  readonly #tell: (fact: Fact) => void;
  #able: AgentCapabilities | undefined;
  #opened: Opened = {};
  /** The agent is leaving plan mode for one of its own choice, which `mode` is to replace. */
  #leavingPlan = false;

  constructor(peer: ClientContext, agent: Agent, launch: Launch, tell: (fact: Fact) => void) {
    this.#peer = peer;
    this.#agent = agent;
    this.#launch = launch;
    this.#tell = tell;
    this.mode = launch.permissionMode;
  }

  /** Whether the agent has a mode of its own for the present one. */
  get hasOwnMode(): boolean {
    return this.#ownMode(this.mode) !== undefined;
  }

  async open(resume: Launch["resume"]): Promise<void> {
    this.#able ??= await this.#initialize();
    const sessionId = await this.#begin(resume);
    const { model, effort } = this.#launch;
    const chosen = model ? await this.#choose(sessionId, "model", model) : offerOf(this.#opened, "model")?.current;
    if (effort) await this.#choose(sessionId, "thought_level", effort);
    await this.#applyMode(sessionId);
    this.id = sessionId;
    this.#tell({ type: "settings", conversationId: sessionId, model: chosen && modelName(chosen) });
  }

  async enter(mode: PermissionMode): Promise<void> {
    this.#become(mode);
    this.#leavingPlan = false;
    await this.#applyMode(this.id);
  }

  /** For a plan that the agent submitted: it changes its mode by itself once it hears of the approval. */
  leavePlanFor(mode: PermissionMode): void {
    this.#become(mode);
    this.#leavingPlan = true;
  }

  /** Follows a change of mode that the agent made. */
  async follow(update: SessionUpdate): Promise<void> {
    if (update.sessionUpdate !== "current_mode_update") return;
    if (this.#leavingPlan) return this.enter(this.mode);
    const isCurrent = (mode: PermissionMode): boolean => this.#agent.modes[mode] === update.currentModeId;
    const mode = PERMISSION_MODES.find(isCurrent);
    if (mode && !isCurrent(this.hasOwnMode ? this.mode : "default")) this.#become(mode);
  }

  #become(mode: PermissionMode): void {
    this.mode = mode;
    this.#agent.onMode?.(this.#launch.sessionDir, mode);
    this.#tell({ type: "settings", permissionMode: mode });
  }

  async #initialize(): Promise<AgentCapabilities> {
    const { protocolVersion, agentCapabilities = {} } = await this.#peer.request("initialize", {
      protocolVersion: PROTOCOL_VERSION,
      clientCapabilities: {
        fs: { readTextFile: true, writeTextFile: true },
        elicitation: { form: {} },
        session: { notices: {} },
        _meta: QWEN_CAPABILITIES,
      },
    });
    if (protocolVersion === PROTOCOL_VERSION) return agentCapabilities;
    throw new Error(`It speaks version ${protocolVersion} of the protocol, and paneward version ${PROTOCOL_VERSION}.`);
  }

  async #begin(resume: Launch["resume"]): Promise<string> {
    const { sessionCapabilities, loadSession } = this.#able ?? {};
    const reopen = sessionCapabilities?.resume ? "session/resume" : loadSession ? "session/load" : undefined;
    const request = async (method?: string, sessionId?: string): Promise<string> => {
      if (!method) throw new Error("It cannot take up an earlier conversation. Launch a new session.");
      const params = { sessionId, cwd: this.#launch.cwd, mcpServers: [] };
      const opened = await this.#peer.request<(Opened & { sessionId?: string }) | null>(method, params);
      this.#opened = opened ?? {};
      return opened?.sessionId ?? sessionId ?? "";
    };
    if (!resume) return request("session/new");
    return request(resume.fork ? "session/fork" : reopen, resume.conversationId);
  }

  #ownMode(mode: PermissionMode): string | undefined {
    return offerOf(this.#opened, "mode")?.values.find((value) => value === this.#agent.modes[mode]);
  }

  /** Left in the mode that it starts in, an agent may never ask, so one that is known to have modes must take it. */
  async #applyMode(sessionId: string | undefined): Promise<void> {
    const { modes, caveat } = this.#agent;
    const wanted = this.#ownMode(this.mode) ?? (this.mode === "plan" ? modes.plan : modes.default);
    if (wanted && (!caveat || this.hasOwnMode || this.#ownMode("default")))
      await this.#choose(sessionId, "mode", wanted);
  }

  async #choose(sessionId: string | undefined, category: Category, name: string): Promise<string> {
    const what = category === "thought_level" ? "effort" : category;
    const offer = offerOf(this.#opened, category);
    if (!offer) throw new Error(`It offers no choice of ${what}.`);
    const value = valueNamed(offer, name);
    if (value === undefined) {
      const values = offer.values.slice(0, LISTED_VALUES).map(modelName).join(", ");
      throw new Error(`It has no ${what} "${name}". It offers ${values}${offer.values[LISTED_VALUES] ? ", …" : "."}`);
    }
    const [method, params] = offer.request(value);
    const changed = await this.#peer.request<Opened | null>(method, { sessionId, ...params });
    // The efforts on offer depend on the model.
    if (changed?.configOptions) this.#opened.configOptions = changed.configOptions;
    return value;
  }
}
