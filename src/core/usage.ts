/** The kinds do not overlap: `input` leaves out cached tokens, and `output` includes reasoning. */
export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** One model response. Reporting an id again replaces its figures, so it is counted once. */
export interface ResponseUsage {
  responseId: string;
  model: string;
  tokens: Tokens;
  /** The harness's own figure, where it has one. */
  usd?: number;
  /** A subagent's response costs money but does not fill the main context. */
  subagent?: boolean;
}

export interface LimitWindow {
  minutes: number;
  usedPercent: number;
  resetsAt: number;
}

/** USD per million tokens of each kind. */
export interface Price {
  perMillion: Tokens;
  contextWindow?: number;
}
