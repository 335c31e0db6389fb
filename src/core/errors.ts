/** What kind of failure it was. Each surface maps these once, at its edge. */
export type ErrorCode = "failed" | "usage" | "not_found" | "refused" | "timed_out";

export interface ErrorReport {
  code: ErrorCode;
  /** What happened. */
  message: string;
  /** What to do next. */
  hint?: string;
}

export class PanewardError extends Error {
  readonly code: ErrorCode;
  readonly hint: string | undefined;

  constructor(code: ErrorCode, message: string, hint?: string) {
    super(message);
    this.code = code;
    this.hint = hint;
  }
}

/** Turns whatever was thrown into the one shape that callers see. */
export function reportError(thrown: unknown): ErrorReport {
  if (thrown instanceof PanewardError) {
    return { code: thrown.code, message: thrown.message, hint: thrown.hint };
  }
  return { code: "failed", message: thrown instanceof Error ? thrown.message : String(thrown) };
}
