import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { replayer } from "./replay.ts";
import { ms, type Row } from "./row.ts";
import { newMark, observeBaseline, type Subject } from "./subject.ts";

const MINUTE_MS = 60_000;
/** What a process does just after its work, such as collecting garbage, is not idling. */
const SETTLE_MS = 30_000;
const LOG_MB = [200, 2000];
const PIECE_MB = 200;

/** Reads /proc, so it needs Linux. All subjects idle through the same minute. */
export async function idleRows(subjects: Subject[]): Promise<Row[]> {
  const baseline = observeBaseline(subjects[0]);
  const rows = await idleMinute(subjects, "after a turn", baseline.pid);
  baseline.stop();
  for (const [index, mb] of LOG_MB.entries()) {
    for (const subject of subjects) await lengthenLog(subject, mb - (LOG_MB[index - 1] ?? 0));
    rows.push(...(await idleMinute(subjects, `after ${mb} MB of log`)));
  }
  return rows;
}

async function idleMinute(subjects: Subject[], size: string, baselinePid?: number): Promise<Row[]> {
  await sleep(SETTLE_MS);
  const pids = [...subjects.map(({ job }) => job.stored.watcherPid), ...(baselinePid ? [baselinePid] : [])];
  const before = pids.map(cpuMs);
  await sleep(MINUTE_MS);
  const used = pids.map((pid, index) => ({ cpu: cpuMs(pid) - before[index], mb: privateMb(pid) }));
  const text = ({ cpu, mb }): string => `${ms(cpu)} CPU a minute, ${mb.toFixed(1)} MB`;
  return subjects.map(({ job }, index) => ({
    what: `${job.stored.harness}: idle watcher`,
    size,
    measured: text(used[index]),
    baseline: baselinePid && text(used.at(-1)),
    goal: "≤ 10 ms, ≤ 17 MB private",
    met: used[index].cpu <= 10 && used[index].mb <= 17,
  }));
}

/** In pieces, so that no wait is longer than a scene allows. */
async function lengthenLog(subject: Subject, mb: number): Promise<void> {
  const { scene, job } = subject;
  const { id } = job.stored;
  const replay = replayer(subject);
  for (let done = 0; done < mb; done += PIECE_MB) {
    for (let each = 0; each < PIECE_MB; each++) replay("word ".repeat(4000), 50);
    const last = newMark();
    replay(last);
    // Nothing else tells the watcher of rows that the harness did not write.
    scene.store.ring(id);
    await scene.until("the end of the log", () => scene.store.journal.last(id, "assistant").text === last);
  }
}

function cpuMs(pid: number): number {
  const nanoseconds = (task: string): number =>
    Number.parseInt(readFileSync(`/proc/${pid}/task/${task}/schedstat`, "utf8"), 10);
  return readdirSync(`/proc/${pid}/task`).reduce((sum, task) => sum + nanoseconds(task), 0) / 1e6;
}

/** Clean pages are left out: they are Node's own code, and private only while no other Node uses them. */
function privateMb(pid: number): number {
  return Number(/Private_Dirty:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))[1]) / 1024;
}
