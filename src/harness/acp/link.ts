// What the driver and the client in the pane say to each other, through files in one private folder.
import { join } from "node:path";
import type { Fact, LaunchSpec } from "../../core/harness.ts";
import type { Answer, PromptContent } from "../../core/prompt.ts";

export function linkFiles(sessionDir: string): Record<"dir" | "launch" | "orders" | "log", string> {
  const dir = join(sessionDir, "acp");
  return { dir, launch: join(dir, "launch.json"), orders: join(dir, "orders.jsonl"), log: join(dir, "log.jsonl") };
}

export interface Launch
  extends Pick<LaunchSpec, "cwd" | "sessionDir" | "model" | "effort" | "permissionMode" | "resume"> {
  agentId: string;
}

/** An answer names its prompt, so it can settle no other. */
export type Wish =
  | { kind: "message"; text: string }
  | { kind: "answer"; key: string; answer: Answer }
  | { kind: "interrupt" | "compact" | "exit" };

/** An order whose id comes again is acknowledged again, and carried out once. */
export type Order = Wish & { id: string };

export type Outcome = { status: "delivered" | "queued" } | { status: "refused"; reason: string };

export type Standing =
  | { state: "starting" | "working" }
  | { state: "idle"; background?: "subagent" }
  | { state: "waiting"; prompt: PromptContent; key: string }
  | { state: "failed"; reason: string };

export type Entry = { fact: Fact } | { standing: Standing } | { ack: string; outcome: Outcome };
