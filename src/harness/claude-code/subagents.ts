import { statSync } from "node:fs";
import type { Fact } from "../../core/harness.ts";
import { JsonlTail } from "../shared/jsonl.ts";
import { pathsIn } from "./files.ts";
import type { ToolUse, TranscriptRecord } from "./records.ts";
import { initialState, TranscriptReader } from "./transcript.ts";

interface Subagent {
  tail: JsonlTail<TranscriptRecord>;
  reader: TranscriptReader;
  /** The file's size when it was last read to its end. */
  size: number;
}

/**
 * Follows a conversation's subagents, for what they cost and what they ask permission for. Usage may be told twice,
 * so a new watcher simply reads their files again.
 */
export class Subagents {
  readonly dir: string;
  readonly #since: number;
  readonly #known = new Map<string, Subagent>();

  constructor(transcript: string, since: number) {
    this.dir = transcript.replace(/\.jsonl$/, "/subagents");
    this.#since = since;
  }

  pending(): ToolUse[] {
    return [...this.#known.values()].flatMap(({ reader }) => [...reader.pending.values()]);
  }

  read(): { facts: Fact[]; more: boolean } {
    for (const path of pathsIn(this.dir, true).filter((path) => /\/agent-[^/]*\.jsonl$/.test(path))) {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats || stats.mtimeMs < this.#since) continue;
      const agent = this.#known.get(path) ?? this.#follow(path);
      if (agent.size === stats.size) continue;
      const { records, more } = agent.tail.read();
      if (!more) agent.size = stats.size;
      const facts = records
        .flatMap((record) => agent.reader.take(record))
        .flatMap((fact) => (fact.type === "usage" ? { ...fact, subagent: true } : []));
      return { facts, more: true };
    }
    return { facts: [], more: false };
  }

  #follow(path: string): Subagent {
    const reader = new TranscriptReader(initialState(this.#since));
    const agent = { tail: new JsonlTail<TranscriptRecord>(path), reader, size: 0 };
    this.#known.set(path, agent);
    return agent;
  }
}
