import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { MAX_LOG_LINE_BYTES } from "../../core/limits.ts";

export const CHUNK_BYTES = 128 * 1024;
export const NEWLINE = 0x0a;

/** Every read borrows this buffer, which keeps memory flat however long the log is. */
const borrowed = Buffer.allocUnsafeSlow(CHUNK_BYTES);

/** A line's bytes, from `start` up to and including its newline. */
export interface Span {
  start: number;
  end: number;
}

/** An open log, as long as it was when it was opened. */
export class JsonlFile implements Disposable {
  readonly size: number;
  readonly #descriptor: number;

  private constructor(descriptor: number) {
    this.#descriptor = descriptor;
    this.size = fstatSync(descriptor).size;
  }

  /** Null where the file does not exist: a log may come late, or be deleted. */
  static open(path: string): JsonlFile | null {
    try {
      return new JsonlFile(openSync(path, "r"));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return null;
      throw error;
    }
  }

  /** At most one chunk, good until the next read. */
  peek(start: number, end = this.size): Buffer {
    const length = Math.max(0, Math.min(end - start, CHUNK_BYTES));
    return borrowed.subarray(0, readSync(this.#descriptor, borrowed, 0, length, start));
  }

  /** Undefined for a line that is too long, or is not a JSON object. */
  record({ start, end }: Span): object | undefined {
    const length = end - start;
    if (length > MAX_LOG_LINE_BYTES + 1) return undefined;
    if (length <= CHUNK_BYTES) return parseRecord(this.peek(start, end));
    const line = Buffer.allocUnsafeSlow(length);
    return parseRecord(line.subarray(0, readSync(this.#descriptor, line, 0, length, start)));
  }

  /** The complete lines, last first. */
  *linesBackward(): Generator<Span> {
    let end: number | undefined;
    for (let unread = this.size; unread > 0; unread -= CHUNK_BYTES) {
      const base = Math.max(0, unread - CHUNK_BYTES);
      // All found before the first is yielded, because the caller's own reads overwrite the chunk.
      const starts = newlinesIn(this.peek(base, unread)).map((index) => base + index + 1);
      for (const start of starts.reverse()) {
        if (end !== undefined) yield { start, end };
        end = start;
      }
    }
    if (end !== undefined) yield { start: 0, end };
  }

  [Symbol.dispose](): void {
    closeSync(this.#descriptor);
  }
}

export function newlinesIn(bytes: Buffer): number[] {
  const found: number[] = [];
  for (let index = bytes.indexOf(NEWLINE); index >= 0; index = bytes.indexOf(NEWLINE, index + 1)) found.push(index);
  return found;
}

export function parseRecord(line: Buffer): object | undefined {
  try {
    // `trim` drops a byte order mark too.
    const record: unknown = JSON.parse(line.toString().trim());
    return typeof record === "object" && record !== null ? record : undefined;
  } catch {
    return undefined;
  }
}
