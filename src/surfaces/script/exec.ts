import * as z from "zod/mini";
import { parseDuration } from "../../core/duration.ts";
import { defaulted, described } from "../../core/schema.ts";
import { defineOperation } from "../../operations/operation.ts";
import { readText } from "../cli/read-text.ts";
import { DEFAULT_TIMEOUT } from "./limits.ts";
import { runScript } from "./run.ts";

export default defineOperation({
  input: z.strictObject({
    script: described(
      "The script's file, or - for standard input; then the words for its `args`.",
      z.array(z.string()),
    ),
    timeout: defaulted("How long it may run, waiting included.", z.string(), DEFAULT_TIMEOUT),
  }),
  output: z.object({ value: z.unknown(), output: z.array(z.string()) }),
  positional: "script",
  examples: ['exec examples/best-of-three.js "Fix the flaky login test" "npm test"', "exec - < report.ts"],
  async run({ script: [file = "-", ...args], timeout }, context) {
    const output: string[] = [];
    const log = (text: string): void => {
      output.push(text);
      context.progress(text);
    };
    const job = { code: await readText(file), args, timeoutMs: parseDuration(timeout), log };
    return { value: (await runScript(job, context)) ?? null, output };
  },
  present: ({ value }) =>
    value === null ? [] : [{ kind: "prose", text: typeof value === "string" ? value : JSON.stringify(value, null, 2) }],
});
