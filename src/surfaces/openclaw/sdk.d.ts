// The modules that the gateway resolves for a plugin at run time, as far as paneward uses them.

declare module "openclaw/plugin-sdk/channel-outbound" {
  export function sendDurableMessageBatch(batch: {
    cfg: object;
    channel: string;
    to: string;
    accountId?: string;
    threadId?: string;
    payloads: object[];
    silent: boolean;
    deliveryRetryOwner: "caller";
  }): Promise<{ status: "sent" | "suppressed" } | { status: "failed" | "partial_failed"; error: unknown }>;
}

declare module "openclaw/plugin-sdk/command-auth-native" {
  export function resolveCommandAuthorization(message: { ctx: object; cfg: object; commandAuthorized: boolean }): {
    senderId?: string;
    senderIsOwner: boolean;
    isAuthorizedSender: boolean;
  };
}

declare module "openclaw/plugin-sdk/gateway-runtime" {
  export function callGatewayFromCli(
    method: string,
    options: { json: true },
    parameters: object,
    extra: { progress: false },
  ): Promise<unknown>;
}

declare module "openclaw/plugin-sdk/command-primitives-runtime" {
  export function isAbortRequestText(text: string): boolean;
}

declare module "openclaw/plugin-sdk/state-paths" {
  export function resolveConfigPath(): string;
}
