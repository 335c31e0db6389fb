import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { parseDuration } from "../../core/duration.ts";
import { PanewardError, reportError } from "../../core/errors.ts";
import { defaulted, described, optional } from "../../core/schema.ts";
import type { Context } from "../../operations/operation.ts";
import { validate } from "../../operations/validate.ts";
import { callContext } from "../call-context.ts";
import { schemasOf } from "../contracts.ts";
import { compactIndex } from "../script/api.ts";
import { DEFAULT_TIMEOUT, MAX_RUNS_AT_ONCE } from "../script/limits.ts";
import { runScript } from "../script/run.ts";
import type { Tool } from "./tool.ts";

/** MCP clients commonly give up on a call after a minute. */
const patience = defaulted("Seconds to wait before answering `waiting`.", z.number().check(z.gte(0), z.lte(50)), 20);

const execInput = z.strictObject({
  code: described("JavaScript or TypeScript. It may use await and return at its top level.", z.string()),
  seconds: patience,
});
const waitInput = z.strictObject({ runId: described("From a `waiting` result.", z.string()), seconds: patience });
const result = z.object({
  status: z.enum(["completed", "waiting"]),
  runId: optional("Give it to `wait`.", z.string()),
  value: optional("What the script returned.", z.unknown()),
  output: described("What it has logged since the last answer.", z.array(z.string())),
});

interface Run {
  output: string[];
  /** Resolves, and never rejects, once `outcome` is set. */
  ended: Promise<unknown>;
  outcome?: { value: unknown } | { error: unknown };
}

/** The whole catalog behind two tools. A script goes on between calls, until `lifetime` aborts. */
export async function codeModeTools(lifetime: AbortSignal): Promise<Tool[]> {
  const runs = new Map<string, Run>();

  function start(code: string, context: Context): string {
    if ([...runs.values()].filter((run) => !run.outcome).length >= MAX_RUNS_AT_ONCE) {
      throw new PanewardError("refused", `${MAX_RUNS_AT_ONCE} scripts are running already.`, "Wait for one to end.");
    }
    const output: string[] = [];
    const job = { code, args: [], timeoutMs: parseDuration(DEFAULT_TIMEOUT), log: (text: string) => output.push(text) };
    const ended = runScript(job, callContext(context, { signal: lifetime }))
      .then(
        (value) => ({ value }),
        (error) => ({ error }),
      )
      .then((outcome) => Object.assign(run, { outcome }));
    const run: Run = { output, ended };
    const runId = crypto.randomUUID().slice(0, 8);
    runs.set(runId, run);
    return runId;
  }

  async function collect(runId: string, seconds: number): Promise<z.output<typeof result>> {
    const run = runs.get(runId);
    if (!run)
      throw new PanewardError(
        "not_found",
        `No run ${runId} is waiting.`,
        "A run is forgotten once its result is given.",
      );
    await Promise.race([run.ended, sleep(seconds * 1000, undefined, { ref: false })]);
    const output = run.output.splice(0);
    if (!run.outcome) return { status: "waiting", runId, output };
    runs.delete(runId);
    if ("value" in run.outcome) return { status: "completed", value: run.outcome.value, output };
    const { code, message, hint } = reportError(run.outcome.error);
    throw new PanewardError(code, output.length > 0 ? `${message}\nIt logged:\n${output.join("\n")}` : message, hint);
  }

  return [
    {
      name: "exec",
      description: [
        "Run a script that drives coding agents. It is not a shell, and has no files, network or modules.",
        "Each function is async and takes one object. acc.search(words) finds functions, and acc.describe(name) gives",
        "one's input and output schemas. Return the result, or console.log it. If the status is `waiting`, call `wait`.",
        await compactIndex(),
      ].join("\n"),
      ...schemasOf({ input: execInput, output: result }),
      readOnly: false,
      call(input, context) {
        const { code, seconds } = validate(execInput, input, "exec");
        return collect(start(code, context), seconds);
      },
    },
    {
      name: "wait",
      description: "Go on waiting for a script whose last status was `waiting`.",
      ...schemasOf({ input: waitInput, output: result }),
      readOnly: true,
      call(input) {
        const { runId, seconds } = validate(waitInput, input, "wait");
        return collect(runId, seconds);
      },
    },
  ];
}
