import type * as z from "zod/mini";
import type { Session } from "../core/session.ts";
import type { Context } from "./operation.ts";

/** A feature's share of a launch. Its `Fields` become flags of `launch`. */
export interface LaunchStep<Fields extends z.core.$ZodShape> {
  /**
   * Runs once the session is stored and before its pane exists, and changes the session in the store.
   * A step that throws cleans up after itself; the earlier steps are undone and the session is deleted.
   */
  run(session: Session, input: z.output<z.ZodMiniObject<Fields>>, context: Context): Promise<StepResult>;
  /** Runs before a session gets a new pane. Throwing refuses the resume. */
  beforeResume?(session: Session, context: Context): Promise<void>;
}

export interface StepResult {
  /** For the person who launched. */
  notes?: string[];
  /** Added to the end of the task. */
  instructions?: string;
  undo?(): Promise<void>;
}

/** The task as the agent gets it. */
export function withInstructions(task: string, results: StepResult[]): string {
  return [task, ...results.flatMap(({ instructions }) => instructions ?? [])].join("\n\n");
}
