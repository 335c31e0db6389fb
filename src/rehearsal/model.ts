import { randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { PanewardError, reportError } from "../core/errors.ts";
import type { HttpFailure, ModelRequest, Part, Protocol, Stage, Step } from "../core/stage.ts";
import type { Tokens } from "../core/usage.ts";
import { anthropicMessages } from "./protocols/anthropic-messages.ts";
import { openAiChat } from "./protocols/openai-chat.ts";
import { openAiResponses } from "./protocols/openai-responses.ts";
import type { Reply, Wire } from "./protocols/wire.ts";
import { Script } from "./script.ts";

const WIRES: Record<Protocol, Wire> = {
  "anthropic-messages": anthropicMessages,
  "openai-responses": openAiResponses,
  "openai-chat": openAiChat,
};

const DEFAULT_USAGE: Tokens = { input: 1200, output: 70, cacheRead: 3000, cacheWrite: 500 };
/** Harnesses differ in whether they count side calls; at no tokens, totals agree either way. */
const NO_USAGE: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

/** A request that the script answered. */
export interface Exchange extends ModelRequest {
  step: Step;
  /** What the response reported. Null while it hangs, and after a failure or a hang-up. */
  tokens: Tokens | null;
}

/** A stand-in for a model's API on loopback. It plays a script and records what it is sent. */
export class ScriptedModel extends Script {
  /** Oldest first, without side calls. */
  readonly requests: Exchange[] = [];
  readonly sideCalls: ModelRequest[] = [];
  readonly #changes = new EventEmitter().setMaxListeners(0);
  readonly #servers: Server[] = [];
  /** The remaining responses of an act, by the id of the call whose result they wait for. */
  readonly #sequels = new Map<string, { step: Step; responses: Part[][] }>();

  /** Opens a port for one harness, and returns its address. All ports share the script. */
  async serve(stage: Stage): Promise<string> {
    const server = createServer((incoming, response) => {
      this.#handle(stage, incoming, response).catch((thrown) => {
        const body = WIRES[stage.protocol].errorBody(400, `The script failed: ${reportError(thrown).message}`);
        sendJson(response, { status: 400, body });
      });
    });
    this.#servers.push(server);
    await once(server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  }

  /** Resolves with the first request, past or future, that passes `check`. */
  async until(what: string, check: (request: Exchange) => unknown, timeoutMs = 90_000): Promise<Exchange> {
    const signal = AbortSignal.timeout(timeoutMs);
    for (;;) {
      const found = this.requests.find(check);
      if (found) return found;
      await once(this.#changes, "change", { signal }).catch(() => {
        throw new PanewardError("timed_out", `The model waited ${timeoutMs / 1000} s for ${what}.`);
      });
    }
  }

  /** The first request in which the model is told `text`. */
  heard(text: string): Promise<Exchange> {
    return this.until(JSON.stringify(text.slice(0, 80)), (request) => timesTold(request, text));
  }

  /** The first request that `step` answers, even while it hangs. */
  reached(step: Step): Promise<Exchange> {
    return this.until(`its ${step.kind} step to be asked for`, (request) => request.step === step);
  }

  /** The sum of what was reported to the requests that pass `check`. */
  usage(check: (request: Exchange) => unknown = () => true): Tokens {
    const reported = this.requests.filter(check);
    const sum = (kind: keyof Tokens): number =>
      reported.reduce((total, { tokens }) => total + (tokens?.[kind] ?? 0), 0);
    return { input: sum("input"), output: sum("output"), cacheRead: sum("cacheRead"), cacheWrite: sum("cacheWrite") };
  }

  close(): void {
    for (const server of this.#servers) server.close().closeAllConnections();
  }

  async #handle(stage: Stage, incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const wire = WIRES[stage.protocol];
    if (incoming.method !== "POST" || incoming.url?.split("?")[0] !== wire.route) {
      return sendJson(response, { status: 404, body: wire.errorBody(404, "The scripted model has no such route.") });
    }
    const body = (await json(incoming)) as Record<string, unknown>;
    const request: ModelRequest = { protocol: stage.protocol, model: String(body.model), ...wire.read(body), body };

    const aside = stage.sideCall(request);
    if (aside !== undefined) {
      this.sideCalls.push(request);
      return sendReply(response, request, replyTo(request, [{ type: "text", text: aside }], NO_USAGE));
    }

    const sequel = this.#takeSequel(request);
    const step = sequel?.step ?? (await this.next(request));
    const exchange: Exchange = { ...request, step, tokens: null };
    this.requests.push(exchange);
    this.#changes.emit("change");
    await step.heldUntil;
    if (response.destroyed) return;

    response.setHeaders(new Map(Object.entries(step.headers ?? {})));
    if (step.kind === "limit") return sendJson(response, stage.usageLimit(step.resetsAt));
    if (step.kind === "error") {
      return sendJson(response, { status: step.status, body: wire.errorBody(step.status, step.message) });
    }
    const [parts = [], ...rest] = sequel?.responses ?? responsesFor(step, stage, request);
    const reply = replyTo(request, parts, { ...DEFAULT_USAGE, ...step.usage });
    const lastCall = reply.parts.findLast((part) => part.type === "call");
    if (lastCall && rest.length > 0) this.#sequels.set(lastCall.id, { step, responses: rest });
    exchange.tokens = reply.tokens;
    sendReply(response, request, reply);
    this.#changes.emit("change");
  }

  #takeSequel({ toolResults }: ModelRequest): { step: Step; responses: Part[][] } | undefined {
    const callId = toolResults.find((result) => this.#sequels.has(result.callId))?.callId ?? "";
    const sequel = this.#sequels.get(callId);
    this.#sequels.delete(callId);
    return sequel;
  }
}

/** How often a request holds `text`, also where a harness may put a message that came in the middle of a turn. */
export function timesTold({ userTexts, toolResults, system }: ModelRequest, text: string): number {
  return [...userTexts, ...toolResults.map((result) => result.text), system].join("\n").split(text).length - 1;
}

function responsesFor(step: Exclude<Step, { kind: "error" | "limit" }>, stage: Stage, request: ModelRequest): Part[][] {
  const [first = [], ...rest] = ((): Part[][] => {
    switch (step.kind) {
      case "say":
        return [[{ type: "text", text: step.text }]];
      case "raw":
        return [step.parts];
      case "parallel":
        return [step.acts.flatMap((act) => stage.perform(act, request).flat())];
      default:
        return stage.perform(step, request);
    }
  })();
  return [step.preface ? [{ type: "text", text: step.preface }, ...first] : first, ...rest];
}

function replyTo({ model, protocol }: ModelRequest, parts: Part[], tokens: Tokens): Reply {
  const id = randomBytes(8).toString("hex");
  return {
    id,
    model,
    parts: parts.map((part, index) => ({ ...part, id: `call_${id}_${index}` })),
    tokens: WIRES[protocol].reportsCacheWrites ? tokens : { ...tokens, cacheWrite: 0 },
  };
}

function sendReply(response: ServerResponse, { protocol, body }: ModelRequest, reply: Reply): void {
  const wire = WIRES[protocol];
  if (body.stream) response.writeHead(200, { "content-type": "text/event-stream" }).end(wire.stream(reply).join(""));
  else sendJson(response, { status: 200, body: wire.whole(reply) });
}

function sendJson(response: ServerResponse, { status, headers, body }: HttpFailure): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}
