import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Driver, Fact, Worker } from "../../core/harness.ts";
import { cursorAfterHistory, type JsonlCursor, JsonlTail, recordsBackward } from "../shared/jsonl.ts";
import { configDir, findTranscript, projectDir, readJson, realPath } from "./files.ts";
import { type LiveState, liveStateDir, liveStatePath, runningPrograms } from "./live-state.ts";
import type { ToolUse, TranscriptRecord } from "./records.ts";
import { Subagents } from "./subagents.ts";
import { storedTasks } from "./tasks.ts";
import { initialState, isHistory, TranscriptReader, type TranscriptState } from "./transcript.ts";

export interface LogCursor {
  /** Claude Code's own process, which is not the pane's where a wrapper script started it. */
  pid: number;
  conversation: { id: string; path: string; tail: JsonlCursor; state: TranscriptState } | null;
}

type Piece = ReturnType<Driver["read"]>;

interface Followed {
  id: string;
  tail: JsonlTail<TranscriptRecord>;
  reader: TranscriptReader;
  subagents: Subagents;
}

/** All that one running Claude Code writes: its live state, and the transcripts of the conversation that names. */
export class Log {
  live: LiveState | null = null;
  readonly #worker: Worker;
  readonly #config: string;
  #pid: number;
  #followed: Followed | null;
  #told: Fact[] = [];

  constructor(worker: Worker, cursor: LogCursor | null) {
    this.#worker = worker;
    this.#config = configDir(worker.env, worker.cwd);
    this.#pid = cursor?.pid ?? worker.pid;
    this.#followed = cursor?.conversation ? follow(cursor.conversation) : null;
  }

  get pid(): number {
    return this.#pid;
  }

  get transcript(): TranscriptReader | undefined {
    return this.#followed?.reader;
  }

  /** The calls that have no result yet, the subagents' included. */
  pending(): ToolUse[] {
    return this.#followed ? [...this.#followed.reader.pending.values(), ...this.#followed.subagents.pending()] : [];
  }

  watchedPaths(): string[] {
    const live = this.live ? liveStatePath(this.#config, this.#pid) : liveStateDir(this.#config);
    return this.#followed ? [live, this.#followed.tail.path, this.#followed.subagents.dir] : [live];
  }

  cursor(): LogCursor {
    if (!this.#followed) return { pid: this.#pid, conversation: null };
    const { id, tail, reader } = this.#followed;
    const state = structuredClone(reader.state);
    return { pid: this.#pid, conversation: { id, path: tail.path, tail: tail.cursor(), state } };
  }

  /** Adds what paneward saw happen, and the log tells late or never, to the next piece read. */
  tell(...facts: Fact[]): void {
    this.#told.push(...facts);
  }

  read(): Piece {
    // Read first, the live state is never newer than the transcript.
    this.live = this.#readLiveState() ?? this.live;
    const piece: Piece = this.#followed ? this.#readTranscripts(this.#followed) : { facts: [], more: false };
    piece.facts.push(...this.#told.splice(0));
    const id = this.live?.sessionId ?? this.#followed?.id ?? this.#worker.conversationId;
    if (piece.more || !id || id === this.#followed?.id) return piece;
    return { facts: [...piece.facts, ...this.#turnTo(id)], more: true };
  }

  #readLiveState(): LiveState | undefined {
    const { startedAt, conversationId } = this.#worker;
    // An older file was left by a killed program that had the same pid.
    const fresh = (state: LiveState | undefined) => (state && state.startedAt >= startedAt ? state : undefined);
    const own = fresh(readJson(liveStatePath(this.#config, this.#pid)));
    if (own || this.live) return own;
    const wrapped = runningPrograms(this.#config).find((state) => fresh(state)?.sessionId === conversationId);
    this.#pid = wrapped?.pid ?? this.#pid;
    return wrapped;
  }

  #readTranscripts(followed: Followed): Piece {
    // The file is made at the first message, and moves when the agent enters a worktree of its own.
    const moved = !existsSync(followed.tail.path) && findTranscript(this.#config, followed.id);
    if (moved) {
      followed.tail = new JsonlTail(moved, followed.tail.cursor());
      followed.subagents = new Subagents(moved, followed.reader.state.since);
    }
    const { records, skipped, more } = followed.tail.read();
    const facts = records.flatMap((record) => followed.reader.take(record));
    for (let count = 0; count < skipped; count++) facts.push({ type: "skipped" });
    const others = followed.subagents.read();
    return { facts: [...others.facts, ...facts], more: more || others.more };
  }

  #turnTo(id: string): Fact[] {
    const facts: Fact[] = id === this.#worker.conversationId && !this.#followed ? [] : this.#leaveFor(id);
    const since = this.live?.sessionSince ?? this.#worker.startedAt;
    const expected = join(projectDir(this.#config, this.live?.cwd ?? realPath(this.#worker.cwd)), `${id}.jsonl`);
    const path = existsSync(expected) ? expected : (findTranscript(this.#config, id) ?? expected);
    const tail = cursorAfterHistory<TranscriptRecord>(path, (record) => isHistory(record, since));
    this.#followed = follow({ id, path, tail, state: initialState(since, storedTasks(this.#config, id)) });
    return facts;
  }

  #leaveFor(conversationId: string): Fact[] {
    const facts: Fact[] = [{ type: "settings", conversationId }];
    const left = this.transcript;
    facts.push(...(left?.endTurn({ outcome: "interrupted" }) ?? []));
    if (left?.state.tasks.length) facts.push({ type: "tasks", tasks: [] });
    if (left) facts.push({ type: "notice", level: "info", text: "The pane has moved on to another conversation." });
    return facts;
  }
}

function follow({ id, path, tail, state }: NonNullable<LogCursor["conversation"]>): Followed {
  return {
    id,
    tail: new JsonlTail(path, tail),
    reader: new TranscriptReader(state, recordsBackward(path)),
    subagents: new Subagents(path, state.since),
  };
}
