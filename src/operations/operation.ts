import type * as z from "zod/mini";
import type { Block } from "../core/document.ts";
import type { Environment, Route } from "../core/session.ts";
import type { Settings } from "../core/settings/index.ts";
import type { Store } from "../store/store.ts";

/** Who is asking, as the surface knows it. */
export interface Caller {
  /** A model, or a script that one wrote, is an `orchestrator`; an errand or the tick is `paneward`. */
  role: "person" | "orchestrator" | "paneward";
  /** Absent where the caller has no folder of its own, as in a chat. */
  cwd?: string;
  /** Handed on to the panes it launches. Inside a worker, it names that worker's session. */
  env: Environment;
  route?: Route;
  /** The OpenClaw agent session that can be woken on this caller's behalf. */
  agentSessionKey?: string;
  /** The session meant when none is named, such as the one a chat is attached to. */
  defaultSessionId?: string;
  /** A call repeated with the same id has no second effect. */
  callId?: string;
}

export interface Context {
  store: Store;
  settings: Settings;
  caller: Caller;
  /** The folder of paneward's bundled programs, as installed. */
  distDir: string;
  /** Tells the caller what a slow operation is doing. */
  progress(text: string): void;
  signal?: AbortSignal;
}

/** One verb. Its input and output are plain JSON. */
export interface Operation<
  Input extends z.ZodMiniObject = z.ZodMiniObject,
  Output extends z.ZodMiniType = z.ZodMiniType,
> {
  /** A strict object. Each field becomes a flag: `maxContinues` is `--max-continues`, and an array repeats. */
  input: Input;
  output: Output;
  /** The field that takes the words after the flags: joined for a string, one by one for an array. */
  positional?: string;
  /** Each as typed after `acc`. */
  examples: string[];
  run(input: z.output<Input>, context: Context): Promise<z.output<Output>>;
  /** What a person reads in place of the JSON. */
  present(output: z.output<Output>): Block[];
}

export function defineOperation<Input extends z.ZodMiniObject, Output extends z.ZodMiniType>(
  operation: Operation<Input, Output>,
): Operation<Input, Output> {
  return operation;
}

/** What is known of a verb without loading its code. */
export interface CatalogEntry {
  /** One word, or two for a verb in a group: `goal start`. */
  name: string;
  aliases?: string[];
  summary: string;
  /** The heading that it stands under in help and in the docs. */
  group: string;
  /** It changes nothing. */
  readOnly?: boolean;
  /** `shell` verbs are offered only there. An `errand` is run by watchers and the tick, and offered nowhere. */
  only?: "shell" | "errand";
  /** An errand that each tick runs, with no input. */
  onTick?: boolean;
  load(): Promise<{ default: Operation }>;
}
