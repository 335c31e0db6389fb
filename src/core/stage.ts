import type { Task } from "./tool-call.ts";
import type { Tokens } from "./usage.ts";

export interface ScriptedQuestion {
  /** At most 12 characters. */
  header: string;
  text: string;
  options: string[];
  multiple?: boolean;
}

/** What a scripted agent does with its tools. A path is absolute, or relative to the agent's folder. */
export type Act =
  | { kind: "ask"; questions: ScriptedQuestion[] }
  /** Played in plan mode, it ends with the plan waiting for review. */
  | { kind: "plan"; plan: string }
  /** In `default` mode, a command with `permission` raises a dialog. One without must be harmless, like `echo`. */
  | { kind: "run"; command: string; permission: boolean }
  | { kind: "write"; path: string; content: string }
  /** `before` and `after` are whole lines, without the last line end. */
  | { kind: "edit"; path: string; before: string; after: string }
  | { kind: "read"; path: string }
  | { kind: "tasks"; tasks: Task[] }
  /** The subagent's requests carry `prompt` as their user text, so it can be given a script of its own. */
  | { kind: "subagent"; description: string; prompt: string };

/** One piece of a model's response. */
export type Part =
  | { type: "text"; text: string }
  /** A string `input` makes a free-form call, which only OpenAI Responses has. */
  | { type: "call"; name: string; input: Record<string, unknown> | string; namespace?: string };

/** One line of a script. It answers one request, or a few where a harness needs several calls for one act. */
export type Step = (
  | Act
  /** Says something and ends the turn. */
  | { kind: "say"; text: string }
  /** Several calls in one response. */
  | { kind: "parallel"; acts: Act[] }
  /** A response spelled out for one harness. */
  | { kind: "raw"; parts: Part[] }
  /** Fails one request. Harnesses retry most statuses after a pause, and a 400 at once or not at all. */
  | { kind: "error"; status: number; message: string }
  /** Refuses one request for a usage limit. `resetsAt` is in epoch milliseconds. */
  | { kind: "limit"; resetsAt: number }
) & {
  /** Words that go before the step's first call. */
  preface?: string;
  /** What each of its responses reports, in place of the default. */
  usage?: Partial<Tokens>;
  /** Added to its HTTP responses. */
  headers?: Record<string, string>;
  /** The request hangs until this settles, or the harness hangs up. */
  heldUntil?: Promise<unknown>;
};

export type Protocol = "anthropic-messages" | "openai-responses" | "openai-chat";

/** What a harness sent to the model, in terms that hold for every protocol. */
export interface ModelRequest {
  protocol: Protocol;
  model: string;
  effort: string | null;
  system: string;
  /** The history's user texts, oldest first, one for each text block. A harness's own reminders are among them. */
  userTexts: string[];
  assistantTexts: string[];
  toolResults: { callId: string; text: string }[];
  /** The names of the tools on offer. */
  tools: string[];
  body: Record<string, unknown>;
}

export interface HttpFailure {
  status: number;
  headers?: Record<string, string>;
  body: unknown;
}

export interface StageSetting {
  /** An empty throw-away folder, which becomes `HOME`. */
  home: string;
  /** The scripted model, as `http://127.0.0.1:PORT`. Its routes are under `/v1`. */
  modelUrl: string;
}

/** How one harness is run offline against the scripted model. The default export of its `stage.ts`. */
export interface Stage {
  protocol: Protocol;
  /** What `--model` may be given on this stage. The first is what the harness uses unasked. */
  models: [string, string];
  /**
   * Writes the harness's configuration into the home, and returns the variables that it needs. It trusts no folder,
   * so that the real dialog is met. Several stages may share a home.
   */
  setUp(setting: StageSetting): Promise<Record<string, string>>;
  /** The reply to a request that no script should answer, such as one for a title; else undefined. */
  sideCall(request: ModelRequest): string | undefined;
  /** The responses that carry out an act, one for each request from this one on. Throws if the harness cannot. */
  perform(act: Act, request: ModelRequest): Part[][];
  /** How the harness's provider reports a usage limit. */
  usageLimit(resetsAt: number): HttpFailure;
}
