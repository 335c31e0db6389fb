/**
 * The part of OpenClaw's plugin API that paneward uses. The `openclaw` package weighs too much to
 * install for its types; the tests hold these to the real gateway.
 */
export interface Host {
  version: string;
  /** The installed package. The code itself runs from a short-lived copy. */
  rootDir: string;
  pluginConfig?: Record<string, unknown>;
  logger: { warn(message: string): void };
  runtime: {
    config: { current(): HostConfig };
    llm: {
      complete(request: {
        messages: { role: "user"; content: string }[];
        purpose: string;
        signal: AbortSignal;
      }): Promise<{ text: string }>;
    };
    subagent: {
      run(turn: {
        sessionKey: string;
        message: string;
        deliver: false;
        disableTools?: boolean;
      }): Promise<{ runId: string }>;
      waitForRun(wait: { runId: string; timeoutMs: number }): Promise<RunResult>;
    };
  };
  registerCommand(command: {
    name: string;
    description: string;
    acceptsArgs: true;
    requiredScopes: string[];
    handler(call: CommandCall): Promise<Payload>;
  }): void;
  registerTool(factory: (turn: ToolTurn) => HostTool[], options: { names: string[] }): void;
  registerService(service: { id: string; start(): void; stop(): Promise<void> }): void;
  registerCli(registrar: (cli: { program: CliCommand }) => void, options: { descriptors: object[] }): void;
  on(
    hook: "reply_dispatch",
    handler: (event: { ctx: InboundMessage }, dispatch: Dispatch) => Promise<Claim | undefined>,
  ): void;
  on(hook: "message_received", handler: (...received: Received) => void): void;
}

/** A command of the host's own command line. */
export interface CliCommand {
  command(name: string): CliCommand;
  description(text: string): CliCommand;
  argument(syntax: string): CliCommand;
  helpOption(enabled: false): CliCommand;
  allowUnknownOption(): CliCommand;
  action(run: () => Promise<void>): CliCommand;
}

export type HostConfig = Record<string, unknown>;

export interface RunResult {
  status: "ok" | "timeout" | "error" | "pending";
  error?: string;
  terminalReply?: { text?: string };
}

export type Button = { label: string; value: string } | { label: string; action: { type: "url"; url: string } };

export interface Payload {
  /** Markdown. */
  text: string;
  presentation?: { blocks: { type: "buttons"; buttons: Button[] }[] };
}

export interface CommandCall {
  channel: string;
  senderId?: string;
  from?: string;
  to?: string;
  accountId?: string;
  messageThreadId?: string | number;
  sessionKey?: string;
  /** The whole line. The host cuts its `args` at 4,096 characters. */
  commandBody: string;
}

export interface InboundMessage {
  OriginatingChannel?: string;
  Provider?: string;
  OriginatingTo?: string;
  To?: string;
  AccountId?: string;
  MessageThreadId?: string | number;
  SessionKey?: string;
  MessageSid?: string;
  /** When it was sent, in epoch milliseconds. Telegram rounds it down to a second. */
  Timestamp?: number;
  RawBody?: string;
  Transcript?: string;
  BotUsername?: string;
  ExplicitlyMentionedBot?: boolean;
  CommandAuthorized?: boolean;
  /** Set when another agent or the host wrote the message. */
  InputProvenance?: { kind: string };
  media?: { path?: string }[];
}

export type Received = [
  event: { content: string; senderId?: string; threadId?: string | number },
  where: { channelId?: string; accountId?: string; conversationId?: string; sessionKey?: string },
];

export interface Dispatch {
  cfg: HostConfig;
  dispatcher: { sendFinalReply(payload: Payload): boolean; getQueuedCounts(): Record<string, number> };
  recordProcessed(outcome: "completed"): void;
  markIdle(reason: string): void;
}

export interface Claim {
  handled: true;
  queuedFinal: boolean;
  counts: Record<string, number>;
}

/** The agent turn that a tool is built for. */
export interface ToolTurn {
  sessionKey?: string;
  deliveryContext?: { channel?: string; to?: string; accountId?: string; threadId?: string | number };
  requesterSenderId?: string;
  senderIsOwner?: boolean;
}

export interface HostTool {
  name: string;
  label: string;
  description: string;
  parameters: object;
  outputSchema: object;
  execute(
    callId: string,
    parameters: Record<string, unknown>,
    signal?: AbortSignal,
  ): Promise<{ content: { type: "text"; text: string }[]; details: object }>;
}
