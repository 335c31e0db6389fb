import manifest from "../../../package.json" with { type: "json" };
import { type ErrorCode, PanewardError } from "../../core/errors.ts";
import { openContext } from "../../operations/context.ts";
import { invoke } from "../../operations/invoke.ts";
import type { Operation } from "../../operations/operation.ts";
import list from "../../operations/sessions/list.ts";
import status from "../../operations/sessions/status.ts";
import { validate } from "../../operations/validate.ts";
import { type Call, parseArgv } from "../command-line/parse.ts";
import { SHELL, SURFACE_VERBS } from "./dialect.ts";
import { isTerminal, printBlocks, printJson, printLine, STDERR, STDIN, STDOUT } from "./output.ts";

const EXIT_CODES: Record<ErrorCode, number> = { failed: 1, usage: 2, not_found: 3, refused: 4, timed_out: 5 };

const SIGNAL_EXIT_CODES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

/** What the shell reads of an output: a check's verdict, `attach`'s command and `launch`'s session. */
interface Output {
  ok?: boolean;
  argv: string[];
  session: { id: string; name: string };
}

/** Over in milliseconds, and held to that: they are bundled with this file, and spared the signal handlers. */
const QUICK_VERBS: Operation[] = [list, status];

let interrupted = false;

async function main(argv: string[]): Promise<void> {
  if (/^(--version|-v|version)$/i.test(argv[0] ?? "")) return printLine(STDOUT, manifest.version);
  const command = await parseArgv(argv, SHELL);
  if (command.kind === "help") return printBlocks(STDOUT, command.blocks);

  await run(await withFileText(command));
  // Its output has left and nothing is under way, so the time that Node takes to dismantle itself can be spared.
  if (command.entry.readOnly) process.exit();
}

async function run(call: Call): Promise<void> {
  const { entry, operation, input, own, json } = call;
  // What a script logs is its output.
  const progressTo = entry.name === "exec" && !json ? STDOUT : STDERR;
  const context = openContext({ role: "person", cwd: currentFolder(), env: process.env }, __dirname, {
    progress: (text) => void printBlocks(progressTo, [{ kind: "line", text }]),
    signal: QUICK_VERBS.includes(operation) ? undefined : catchSignals(),
  });
  if (entry.name === "events") return (await import("./events.ts")).printEvents(call, context);

  const output = (await (SURFACE_VERBS.includes(entry)
    ? operation.run(validate(operation.input, input, entry.name), context)
    : invoke(entry.name, input, context))) as Output | undefined;
  if (!output) return;
  if (output.ok === false) process.exitCode = EXIT_CODES.failed;
  if (json) return printJson(output);

  const onTerminal = (): boolean => isTerminal(STDIN) && isTerminal(STDOUT);
  if (entry.name === "attach" && onTerminal()) return (await import("./attach.ts")).attach(output.argv);
  await printBlocks(STDOUT, operation.present(output));
  if (entry.name === "launch" && !own.detach && onTerminal()) {
    await (await import("./follow.ts")).follow(output.session, context);
  }
}

/** The first signal lets the operation tidy up; a second ends the process. */
function catchSignals(): AbortSignal {
  const interrupt = new AbortController();
  for (const [name, exitCode] of Object.entries(SIGNAL_EXIT_CODES)) {
    process.once(name, () => {
      process.exitCode = exitCode;
      interrupted = true;
      interrupt.abort();
    });
  }
  return interrupt.signal;
}

/** A merge removes the worktree that the shell may be standing in. */
function currentFolder(): string | undefined {
  try {
    return process.cwd();
  } catch {
    return undefined;
  }
}

/** Fills the verb's text from `--file`. */
async function withFileText(call: Call): Promise<Call> {
  const { own, input, operation } = call;
  if (typeof own.file !== "string" || !operation.positional) return call;
  if (operation.positional in input) {
    throw new PanewardError(
      "usage",
      `The ${operation.positional} is given both as words and with --file.`,
      "Give one of them.",
    );
  }
  const { readText } = await import("./read-text.ts");
  return { ...call, input: { ...input, [operation.positional]: (await readText(own.file)).trim() } };
}

/** An error may come before the arguments have been understood, so `--json` is looked for by hand. */
async function fail(thrown: unknown, argv: string[]): Promise<void> {
  const { errorBlocks, maskedError } = await import("../../render/errors.ts");
  const error = maskedError(thrown);
  if (interrupted) return;
  process.exitCode = EXIT_CODES[error.code];
  await printBlocks(STDERR, errorBlocks(error));
  if (argv.find((word) => word === "--json" || word === "--") === "--json") await printJson({ error });
}

const argv = process.argv.slice(2);
void main(argv).catch((thrown) => fail(thrown, argv));
