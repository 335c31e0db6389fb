import { formatDuration } from "../../core/duration.ts";
import { PanewardError } from "../../core/errors.ts";
import { LONGEST_TIMER_MS } from "../../core/time.ts";
import type { Context } from "../../operations/operation.ts";
import { scriptApi } from "./api.ts";
import { MAX_OUTPUT_CHARACTERS } from "./limits.ts";
import { runSandboxed } from "./sandbox.ts";
import { prepareSource } from "./source.ts";

export interface ScriptJob {
  code: string;
  args: string[];
  timeoutMs: number;
  log(text: string): void;
}

/** Runs a script to its end, and resolves with what it returns. Sessions that it launched outlive it. */
export async function runScript({ code, args, timeoutMs, log }: ScriptJob, context: Context): Promise<unknown> {
  const source = prepareSource(code);
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, ...(context.signal ? [context.signal] : [])]);
  const late = new PanewardError(
    "timed_out",
    `The script ran for more than ${formatDuration(timeoutMs)}.`,
    "The sessions that it launched are still running. See them with: acc list",
  );
  const timer = setTimeout(() => stop.abort(late), Math.min(timeoutMs, LONGEST_TIMER_MS));

  let room = MAX_OUTPUT_CHARACTERS;
  const counted = (text: string): string => {
    room -= text.length + 1;
    if (room >= 0) return text;
    const message = `The script logged and returned more than ${MAX_OUTPUT_CHARACTERS} characters.`;
    throw new PanewardError("refused", message, "Pick out the fields that you need.");
  };
  try {
    const bridge = { ...scriptApi(context, signal), args, log: (text: string) => log(counted(text)) };
    const value = await runSandboxed(source, bridge, signal);
    counted(JSON.stringify(value) ?? "");
    return value;
  } finally {
    clearTimeout(timer);
    stop.abort();
  }
}
