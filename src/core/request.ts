import type { Answer, Decider } from "./prompt.ts";

export type ReviewTarget =
  | { kind: "branch"; base: string }
  | { kind: "uncommitted" }
  | { kind: "commit"; sha: string }
  | { kind: "custom"; instructions: string };

/** What someone wants done in the pane. Only the session's watcher carries it out. */
export type Intent =
  /** A task, or the answer to a prompt whose pane is gone, goes `first`: ahead of messages that have been waiting. */
  | { kind: "message"; text: string; first?: boolean }
  | { kind: "answer"; promptId: string; answer: Answer }
  | { kind: "keys"; keys: string[] }
  | { kind: "interrupt" }
  | { kind: "compact" }
  | { kind: "review"; target: ReviewTarget }
  | { kind: "rewind"; turns: number }
  /** Exits the harness gently, leaving the session in the state named. */
  | { kind: "exit"; into: "ended" | "suspended"; reason: string; onlyIfIdle?: boolean };

export type RequestStatus =
  | "pending"
  /** Not typed yet, because a dialog or a person is in the way. */
  | "held"
  | "typing"
  /** Submitted, and waiting in the harness's own queue. */
  | "queued"
  | "delivered"
  | "refused"
  | "unconfirmed";

export interface Request {
  id: number;
  sessionId: string;
  intent: Intent;
  by: Decider;
  status: RequestStatus;
  /** Why it is held or pending again, was refused or could not be confirmed. */
  reason: string | null;
  /** How far the typing got, for the watcher that takes over from a killed one. */
  checkpoint: unknown;
  createdAt: number;
}
