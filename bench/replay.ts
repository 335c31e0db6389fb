import { appendFileSync, readFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import type { Subject } from "./subject.ts";

export type Replay = (text: string, copies?: number) => void;

/** Adds copies of the record that the harness itself wrote for its reply to its log, with another text. */
export function replayer({ logs, reply }: Subject): Replay {
  const file = logs.find((path) => path.endsWith(".jsonl"));
  return file ? lineReplayer(file, reply) : rowReplayer(logs[0].replace(/-wal$/, ""), reply);
}

function lineReplayer(file: string, reply: string): Replay {
  const record = readFileSync(file, "utf8")
    .split("\n")
    .find((line) => line.includes(reply) && /"type":"(assistant|AgentMessage)"/.test(line));
  const copy = (text: string): string =>
    `${record
      .replaceAll(reply, text)
      .replace(/"uuid":"[^"]+"/, `"uuid":"${crypto.randomUUID()}"`)
      .replace(/"timestamp":"[^"]+"/, `"timestamp":"${new Date().toISOString()}"`)}\n`;
  return (text, copies = 1) => appendFileSync(file, Array.from({ length: copies }, () => copy(text)).join(""));
}

function rowReplayer(file: string, reply: string): Replay {
  const db = new DatabaseSync(file, { timeout: 60_000 });
  const { id } = db.prepare("SELECT id FROM session_message WHERE type = 'assistant' AND instr(data, ?)").get(reply);
  const insert = db.prepare(
    `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < :copies)
     INSERT INTO session_message (id, session_id, type, seq, time_created, time_updated, data)
     SELECT hex(randomblob(12)), session_id, type,
       i + (SELECT max(seq) FROM session_message WHERE session_id = m.session_id),
       time_created, time_updated, replace(data, :reply, :text)
     FROM n, session_message m WHERE id = :id`,
  );
  return (text, copies = 1) => void insert.run({ id, reply, text, copies });
}
