import { statSync } from "node:fs";
import type { Fact, Worker } from "../../../core/harness.ts";
import { cursorAfterHistory, type JsonlCursor, JsonlTail } from "../../shared/jsonl.ts";
import { codexHome } from "../home.ts";
import { isWorthParsing, type RolloutRecord } from "./records.ts";
import { birthOf, dayFolder, metaOf, type RolloutFile, rolloutsSince } from "./rollout-files.ts";
import { newThread, readRecord, type Thread } from "./thread.ts";

interface Log {
  tail: JsonlTail<RolloutRecord>;
  thread: Thread;
  /** A subagent, a review or the reviewer of approvals. Only what it costs is reported. */
  helper: boolean;
}

export interface RolloutsCursor {
  shownId: string | null;
  reportedId: string | null;
  logs: { path: string; place: JsonlCursor; thread: Thread; helper: boolean }[];
}

/**
 * All the logs of one pane. It is told which thread the pane shows, and finds that thread's files and those of its
 * helpers. A thread that the pane has left is read to the end of its turn; after that, another pane may take it up.
 */
export class Rollouts {
  readonly #home: string;
  readonly #startedAt: number;
  readonly #logs: Log[];
  /** The start of the id of the thread in the pane. */
  #shownId: string | null;
  #reportedId: string | null;
  /** Files that are followed, or are known to be another pane's. */
  #examined = new Set<string>();
  /** Ids whose files have been sought further back than today. */
  readonly #sought = new Set<string>();

  constructor(worker: Worker, cursor: RolloutsCursor | null) {
    this.#home = codexHome(worker.env);
    this.#startedAt = worker.startedAt;
    this.#shownId = cursor?.shownId ?? worker.conversationId;
    this.#reportedId = cursor?.reportedId ?? null;
    this.#logs = structuredClone(cursor?.logs ?? []).map(({ path, place, ...log }) => ({
      ...log,
      tail: tailOf(path, place),
    }));
  }

  /** The log of the thread in the pane. Codex writes none before the first message. */
  get shown(): Log | undefined {
    return this.#logs.findLast((log) => this.#isShown(log.thread.id));
  }

  get threads(): Thread[] {
    return this.#logs.map((log) => log.thread);
  }

  /** A subagent counts from when it is spawned, which is before its log begins. */
  get helpersAtWork(): boolean {
    const helpers = this.#logs.filter((log) => log.helper).map((log) => log.thread);
    const spawned = this.threads.flatMap((thread) => thread.subagents);
    const hasRun = (id: string): boolean => this.threads.some((thread) => thread.id === id && thread.running !== null);
    return helpers.some((thread) => thread.running) || !spawned.every(hasRun);
  }

  /** Returns whether that brought a log into view, which must be read before the screen can be. */
  show(threadId: string): boolean {
    if (this.#shownId?.startsWith(threadId)) return false;
    this.#shownId = threadId;
    this.#examined = new Set();
    this.#discover();
    return this.shown !== undefined;
  }

  watchedPaths(): string[] {
    const paths = this.#followed().map((log) => log.tail.path);
    // The day's folder reports the writes of every other Codex too, so it is watched only while it must be.
    return this.shown ? paths : [...paths, dayFolder(this.#home, Date.now())];
  }

  read(): { facts: Fact[]; more: boolean } {
    this.#discover();
    const facts: Fact[] = [];
    const { shown } = this;
    if (shown && !shown.helper && shown.thread.id !== this.#reportedId) {
      this.#reportedId = shown.thread.id;
      facts.push({ type: "settings", conversationId: shown.thread.id });
    }
    // Helpers go first, so that their cost is in before the end of the turn that waited for them.
    for (const log of this.#followed().sort((a, b) => Number(b.helper) - Number(a.helper))) {
      const { records, skipped, more } = log.tail.read();
      const told = records.flatMap((record) => readRecord(log.thread, record));
      if (log.helper) facts.push(...told.flatMap((fact) => (fact.type === "usage" ? { ...fact, subagent: true } : [])));
      else facts.push(...told.filter((fact) => log === shown || fact.type !== "settings"));
      for (let count = 0; count < skipped; count++) facts.push({ type: "skipped" });
      if (more) return { facts, more };
    }
    return { facts, more: false };
  }

  cursor(): RolloutsCursor {
    const logs = this.#logs.map(({ tail, ...log }) => ({ ...log, path: tail.path, place: tail.cursor() }));
    return structuredClone({ shownId: this.#shownId, reportedId: this.#reportedId, logs });
  }

  #followed(): Log[] {
    return this.#logs.filter(({ helper, thread }) => helper || thread.running || this.#isShown(thread.id));
  }

  #isShown(threadId: string): boolean {
    return this.#shownId !== null && threadId.startsWith(this.#shownId);
  }

  #discover(): void {
    if (this.#shownId === null) return;
    const spawned = this.threads.flatMap((thread) => thread.subagents);
    const unsought = [this.#shownId, ...spawned].filter((id) => !this.#sought.has(id));
    for (const id of unsought) this.#sought.add(id);
    for (const file of rolloutsSince(this.#home, Math.min(Date.now(), ...unsought.map(birthOf)))) {
      const isNamed = this.#isShown(file.threadId) || spawned.includes(file.threadId);
      if (this.#logs.some((log) => log.tail.path === file.path)) continue;
      if (isNamed || !this.#examined.has(file.path)) this.#examine(file, isNamed);
    }
  }

  #examine({ path, threadId }: RolloutFile, isNamed: boolean): void {
    const isStale = !isNamed && (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < this.#startedAt;
    const meta = isStale ? { id: threadId } : metaOf(path);
    if (!meta) return;
    this.#examined.add(path);
    const { session_id: rootId = "", parent_thread_id: parentId } = meta;
    const helper = parentId !== undefined;
    const isFamily =
      helper && (this.#isShown(rootId) || this.threads.some(({ id }) => id === rootId || id === parentId));
    if (!isNamed && !isFamily) return;
    const place = cursorAfterHistory<RolloutRecord>(path, (record) => Date.parse(record.timestamp) < this.#startedAt);
    this.#logs.push({ tail: tailOf(path, place), thread: newThread(threadId), helper });
  }
}

function tailOf(path: string, place: JsonlCursor): JsonlTail<RolloutRecord> {
  return new JsonlTail(path, place, isWorthParsing);
}
