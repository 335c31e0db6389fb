import { fstatSync, statSync, writeSync } from "node:fs";
import type { Block } from "../../core/document.ts";
import { toTerminal } from "../../render/terminal.ts";

export const STDIN = 0;
export const STDOUT = 1;
export const STDERR = 2;

type Descriptor = typeof STDOUT | typeof STDERR;

const streaming = new Set<Descriptor>();

/** Touching `process.stdout` loads Node's network code, which a short command in a pipe does without. */
export function isTerminal(descriptor: typeof STDIN | Descriptor): boolean {
  const file = fstatSync(descriptor);
  if (!file.isCharacterDevice() || file.rdev === statSync("/dev/null").rdev) return false;
  return process.getBuiltinModule("node:tty").isatty(descriptor);
}

export async function printBlocks(descriptor: Descriptor, blocks: Block[]): Promise<void> {
  if (blocks.length === 0) return;
  const terminal = isTerminal(descriptor) ? streamOf(descriptor) : undefined;
  const color = terminal !== undefined && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  await printLine(descriptor, toTerminal(blocks, { color, width: terminal?.columns || undefined }));
}

/** JSON leaves C1 controls as they are, and a terminal would obey them. */
export function printJson(...values: unknown[]): Promise<void> {
  const lines = values.map((value) => JSON.stringify(value)).join("\n");
  return printLine(
    STDOUT,
    lines.replace(/[\u007f-\u009f\u2028\u2029]/g, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );
}

/** Resolves once the text has left the process. A reader that has gone, such as `head`, is no failure. */
export async function printLine(descriptor: Descriptor, text: string): Promise<void> {
  let rest = Buffer.from(`${text}\n`);
  try {
    if (!streaming.has(descriptor)) {
      while (rest.length > 0) rest = rest.subarray(writeSync(descriptor, rest));
      return;
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EAGAIN") return lost(descriptor, error);
  }
  // A full pipe that will not block needs the event loop.
  const stream = streamOf(descriptor);
  if (!streaming.has(descriptor)) stream.on("error", () => {});
  streaming.add(descriptor);
  const error = await new Promise((resolve) => stream.write(rest, resolve));
  if (error) lost(descriptor, error);
}

function streamOf(descriptor: Descriptor): NodeJS.WriteStream {
  return descriptor === STDOUT ? process.stdout : process.stderr;
}

/** Without standard error, an operation that is reporting its progress still goes on to its end. */
function lost(descriptor: Descriptor, error: unknown): void {
  if (descriptor === STDERR) return;
  if ((error as NodeJS.ErrnoException).code === "EPIPE") process.exit();
  throw error;
}
