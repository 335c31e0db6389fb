// The parts of OpenCode's plugin interface that are used here.
import type { Form, PermissionRequest } from "../link.ts";

export interface Plugin<Context> {
  id: string;
  setup(context: Context): unknown;
}

/** The last rule that matches decides. */
export interface Rule {
  action: string;
  resource: string;
  effect: "allow" | "ask" | "deny";
}

export interface ModelRef {
  providerID: string;
  id: string;
  variant?: string;
}

export interface Model extends ModelRef {
  variants: { id: string }[];
  limit: { context: number };
}

export interface Agent {
  id: string;
  mode: string;
  hidden?: boolean;
  model?: ModelRef;
  permissions: Rule[];
}

export interface SessionInfo {
  id: string;
  agent?: string;
  model?: ModelRef;
  location: { directory: string };
}

export interface Registration {
  dispose(): Promise<void>;
}

interface Hook<Name, Event> {
  hook(name: Name, listener: (event: Event) => unknown): Promise<Registration>;
}

export interface ServerContext {
  agent: {
    transform(
      edit: (agents: { list(): Agent[]; update(id: string, change: (agent: Agent) => void): void }) => void,
    ): Promise<Registration>;
  };
  event: { subscribe(options: { signal: AbortSignal }): AsyncIterable<{ type: string }> };
  permission: Hook<"evaluate", { effect: Rule["effect"] }>;
  shell: Hook<"create.before", { command: string; env: Record<string, string | undefined> }>;
  tool: Hook<"execute.before", unknown>;
}

type Call<Input = object, Output = unknown> = (input: Input & { sessionID: string }) => Promise<Output>;

interface Requests<Request, Reply> {
  list(sessionID: string): Request[] | undefined;
  invalidate(sessionID: string): void;
  sync(sessionID: string): Promise<unknown>;
  reply: Call<Reply>;
}

interface Catalog<Item> {
  /** Undefined while it loads. */
  list(): Item[] | undefined;
}

/** Reading `data`, `ui` or `keymap.mode` inside a Solid effect runs it again on each change. */
export interface TuiContext {
  client: {
    session: {
      create(input: { id: string; agent?: string; model: ModelRef; location: object }): Promise<SessionInfo>;
      get: Call<object, SessionInfo>;
      fork: Call<object, SessionInfo>;
      move: Call<{ directory: string }>;
      switchAgent: Call<{ agent: string }>;
      switchModel: Call<{ model: ModelRef }>;
      prompt: Call<{ text: string }>;
      command: Call<{ name: string; text: string }>;
      compact: Call;
      interrupt: Call<{ resume: boolean }, { interrupted: boolean }>;
      revert: { stage: Call<{ messageID: string; files: boolean }>; commit: Call };
    };
    experimental: { session: { wait: Call } };
  };
  data: {
    /** Returns how to stop listening. */
    on(type: string, listener: (event: unknown) => void): () => void;
    location: { model: Catalog<Model>; agent: Catalog<Agent> };
    session: {
      get(id: string): SessionInfo | undefined;
      sync(id: string): Promise<unknown>;
      root(id: string): string;
      family(id: string): string[];
      status(id: string): string;
      pending: { list(id: string): { type: string }[] };
      permission: Requests<PermissionRequest, { requestID: string; decision: string; message?: string }>;
      form: Requests<Form, { formID: string; answer: object }>;
    };
  };
  keymap: {
    layer(describe: () => { mode: "global"; priority: number; commands: { bind: string; run(): void }[] }): void;
    dispatch(command: string): unknown;
    mode: { current(): string };
  };
  ui: {
    router: { current(): { type: string; sessionID?: string }; navigate(route: object): void };
    model: { current(): { providerID: string; modelID: string; variant?: string } | undefined };
  };
  renderer: {
    currentFocusedEditor: { plainText: string; traits: { role?: string; status?: string } } | null;
    on(event: "frame", listener: () => void): void;
    off(event: "frame", listener: () => void): void;
    destroy(): void;
  };
}

/** OpenCode's own copy of Solid, which only a file that it loads itself can import. */
export interface Solid {
  createRoot<T>(run: (dispose: () => void) => T): T;
  createEffect(run: () => void): void;
  createSignal<T>(initial: T): [() => T, (value: T) => void];
}
