import type { ModelRequest, Part } from "../../core/stage.ts";
import type { Tokens } from "../../core/usage.ts";

/** A model's response before it is put on the wire. */
export interface Reply {
  id: string;
  model: string;
  /** A call's id is what its result will name. */
  parts: (Part & { id: string })[];
  tokens: Tokens;
}

/** One provider's HTTP API, as far as harnesses use it. */
export interface Wire {
  /** The path that takes requests for a response. */
  route: string;
  /** Whether its usage tells tokens written to the cache from other input. */
  reportsCacheWrites: boolean;
  read(body: Record<string, unknown>): Omit<ModelRequest, "protocol" | "model" | "body">;
  /** The reply as server-sent events. */
  stream(reply: Reply): string[];
  /** The reply as one object, for a request that asks for no stream. */
  whole(reply: Reply): unknown;
  errorBody(status: number, message: string): unknown;
}

/** All three APIs give content as a string or as a list of blocks. */
export type Content = string | { text?: string }[] | null | undefined;

export function textsOf(content: Content): string[] {
  if (typeof content === "string") return [content];
  return (content ?? []).flatMap((block) => block.text ?? []);
}

export function typedEvent(type: string, fields: object = {}): string {
  return `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
}

export function openAiError(status: number, message: string): unknown {
  return { error: { message, type: status < 500 ? "invalid_request_error" : "server_error" } };
}
