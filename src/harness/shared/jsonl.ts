import { crc32 } from "node:zlib";
import { CHUNK_BYTES, JsonlFile, NEWLINE, newlinesIn, parseRecord, type Span } from "./jsonl-file.ts";

/** How many of the lines last read a cursor can recognise. */
const TRAIL_LINES = 8;
/** Logs put an id or a time near the start of each line. */
const FINGERPRINT_BYTES = 1024;

type Mark = [start: number, end: number, fingerprint: number];

/** Plain JSON. It knows lines by their content, so it finds its place again in a file that was rewritten. */
export interface JsonlCursor {
  first: Mark | null;
  /** The lines last read, oldest first. Reading goes on after the newest. */
  trail: Mark[];
}

/** Turns a line down before it is parsed. `head` is its first 128 kB, and is only good during the call. */
export type LineFilter = (head: Buffer) => boolean;

export interface JsonlPiece<Entry> {
  records: Entry[];
  /** Lines that were too long, or no JSON object. Blank lines and those that the filter turned down do not count. */
  skipped: number;
  more: boolean;
}

const everyLine: LineFilter = () => true;

/** Follows a JSONL file, which need not exist yet. `Entry` is taken on trust: only that it is an object is checked. */
export class JsonlTail<Entry = unknown> {
  readonly path: string;
  readonly #wanted: LineFilter;
  #cursor: JsonlCursor;
  /** There is no newline between the cursor and here, so a half-written line is not read again. */
  #searched = 0;

  /** With no cursor, it starts at the beginning. */
  constructor(path: string, cursor: JsonlCursor | null = null, wanted = everyLine) {
    this.path = path;
    this.#cursor = cursor ?? { first: null, trail: [] };
    this.#wanted = wanted;
  }

  cursor(): JsonlCursor {
    return this.#cursor;
  }

  /** The complete lines that end within the next 128 kB. */
  read(): JsonlPiece<Entry> {
    const piece: JsonlPiece<Entry> = { records: [], skipped: 0, more: false };
    using file = JsonlFile.open(this.path);
    // An empty file may be in the middle of being rewritten, so the cursor is kept.
    if (!file?.size) return piece;

    const found = findPlace(file, this.#cursor);
    if (found !== this.#cursor || this.#searched > file.size) this.#searched = 0;
    this.#cursor = found;

    const marks: Mark[] = [];
    const take = (span: Span, head: Buffer) => {
      marks.push(markOf(span, head));
      if (isBlank(head) || !this.#wanted(head)) return;
      const record = head.length === span.end - span.start ? parseRecord(head) : file.record(span);
      if (record) piece.records.push(record as Entry);
      else piece.skipped++;
    };

    const offset = found.trail.at(-1)?.[1] ?? 0;
    const from = Math.max(offset, this.#searched);
    const chunk = file.peek(from);
    const newlines = newlinesIn(chunk);
    if (from === offset) {
      let start = 0;
      for (const newline of newlines) {
        take({ start: from + start, end: from + newline + 1 }, chunk.subarray(start, newline + 1));
        start = newline + 1;
      }
      this.#searched = from + (start || chunk.length);
    } else if (newlines[0] !== undefined) {
      this.#searched = from + newlines[0] + 1;
      take({ start: offset, end: this.#searched }, file.peek(offset, this.#searched));
    } else {
      this.#searched = from + chunk.length;
    }

    if (marks[0]) {
      this.#cursor = { first: found.first ?? marks[0], trail: [...found.trail, ...marks].slice(-TRAIL_LINES) };
    }
    piece.more = chunk.length > 0 && this.#searched < file.size;
    return piece;
  }
}

/**
 * A cursor just after the last record that `isHistory`, or after the last complete line if that is not given.
 * It is sought from the end, so the size of the history costs nothing.
 */
export function cursorAfterHistory<Entry>(path: string, isHistory?: (record: Entry) => boolean): JsonlCursor {
  using file = JsonlFile.open(path);
  if (!file) return { first: null, trail: [] };
  return cursorAfter(file, (span) => {
    if (!isHistory) return true;
    const record = file.record(span);
    return record !== undefined && isHistory(record as Entry);
  });
}

/** The records, newest first, read as they are asked for. */
export function* recordsBackward<Entry>(path: string, wanted = everyLine): Generator<Entry> {
  using file = JsonlFile.open(path);
  if (!file) return;
  for (const span of file.linesBackward()) {
    const record = wanted(file.peek(span.start, span.end)) && file.record(span);
    if (record) yield record as Entry;
  }
}

/** The records, oldest first, read as they are asked for. */
export function* recordsForward<Entry>(path: string, wanted = everyLine): Generator<Entry> {
  const tail = new JsonlTail<Entry>(path, null, wanted);
  for (let more = true; more; ) {
    const piece = tail.read();
    yield* piece.records;
    more = piece.more;
  }
}

/** The same cursor if the file has only grown, else the best place in what it has become. */
function findPlace(file: JsonlFile, cursor: JsonlCursor): JsonlCursor {
  const { first, trail } = cursor;
  const inPlace = trail.findLastIndex((mark) => holds(file, mark));
  if (inPlace === trail.length - 1) return cursor;

  // Lines were removed or added further up: go on after the last one that was read before.
  const known = new Set(trail.map(([, , fingerprint]) => fingerprint));
  const moved = cursorAfter(file, (span) => known.has(markIn(file, span)[2]));
  if (moved.first) return moved;
  // Cut back past all that the cursor knows, what is left is old. With another first line, it is another log.
  return first && holds(file, first) ? cursorAfter(file, () => true) : moved;
}

function cursorAfter(file: JsonlFile, isRead: (span: Span) => boolean): JsonlCursor {
  const trail: Mark[] = [];
  for (const span of file.linesBackward()) {
    if (trail.length === 0 && !isRead(span)) continue;
    if (trail.unshift(markIn(file, span)) === TRAIL_LINES) break;
  }
  return { first: trail.length > 0 ? markIn(file, firstLine(file)) : null, trail };
}

function firstLine(file: JsonlFile): Span {
  for (let base = 0; base < file.size; base += CHUNK_BYTES) {
    const newline = file.peek(base).indexOf(NEWLINE);
    if (newline >= 0) return { start: 0, end: base + newline + 1 };
  }
  return { start: 0, end: file.size };
}

function holds(file: JsonlFile, [start, end, fingerprint]: Mark): boolean {
  return file.peek(end - 1, end)[0] === NEWLINE && markIn(file, { start, end })[2] === fingerprint;
}

function markIn(file: JsonlFile, span: Span): Mark {
  return markOf(span, file.peek(span.start, Math.min(span.end, span.start + FINGERPRINT_BYTES)));
}

function markOf({ start, end }: Span, head: Buffer): Mark {
  return [start, end, crc32(head.subarray(0, FINGERPRINT_BYTES), (end - start) >>> 0)];
}

function isBlank(line: Buffer): boolean {
  return line.every((byte) => byte <= 0x20);
}
