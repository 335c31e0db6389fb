import { setTimeout as sleep } from "node:timers/promises";
import type { Scene } from "../test/rig/scene.ts";
import { replayer } from "./replay.ts";
import { p95, type Row, spread } from "./row.ts";
import { launchSubject, newMark, type Subject } from "./subject.ts";

const SESSIONS = 50;
const SECONDS = 15;
/** Log lines a second in each session. A real agent at full speed writes about one. */
const RATES = [1, 10];

/**
 * Fifty real panes and watchers. Their log lines are replayed, because fifty harnesses that all work at once would
 * measure the harness and not paneward.
 */
export async function crowdRows(scene: Scene): Promise<Row[]> {
  const subjects: Subject[] = [];
  while (subjects.length < SESSIONS) subjects.push(await launchSubject(scene));
  const rows: Row[] = [];
  for (const rate of RATES) {
    const written = new Map<string, number>();
    const delays: number[] = [];
    const over = new AbortController();
    const following = (async () => {
      for await (const batch of scene.store.journal.follow(
        { after: scene.store.journal.head(), types: ["assistant"] },
        over.signal,
      )) {
        for (const { text } of batch) delays.push(performance.now() - written.get(text));
      }
    })();
    await Promise.all(
      subjects.map(replayer).map(async (replay) => {
        for (let line = 0; line < rate * SECONDS; line++) {
          await sleep((Math.random() * 2000) / rate);
          const mark = newMark();
          written.set(mark, performance.now());
          replay(mark);
        }
      }),
    );
    await sleep(2000);
    over.abort();
    await following;
    rows.push({
      what: `${SESSIONS} busy sessions: log line → event`,
      size: `${rate * SESSIONS} lines a second`,
      measured: `${spread(delays)}; ${delays.length} events for ${written.size} lines`,
      goal: "none lost, p95 ≤ 100 ms",
      met: delays.length === written.size && p95(delays) <= 100,
    });
  }
  return rows;
}
