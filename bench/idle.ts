import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { ms, type Row } from "./row.ts";
import { newMark, observeBaseline, replayer, type Subject } from "./subject.ts";

const MINUTE_MS = 60_000;
/** What a process does just after its work, such as collecting garbage, is not idling. */
const SETTLE_MS = 30_000;
const LOG_MB = 200;

/** Reads /proc, so it needs Linux. All subjects idle through the same minute. */
export async function idleRows(subjects: Subject[]): Promise<Row[]> {
  const baseline = observeBaseline(subjects[0]);
  const watchers = (): number[] => subjects.map(({ job }) => job.stored.watcherPid);
  const rows: Row[] = [];
  const measure = async (size: string, wanted: (subject: Subject) => unknown): Promise<void> => {
    await sleep(SETTLE_MS);
    const pids = [baseline.pid, ...watchers()];
    const before = pids.map(cpuMs);
    await sleep(MINUTE_MS);
    const [polling, ...watching] = pids.map((pid, index) => ({ cpu: cpuMs(pid) - before[index], mb: privateMb(pid) }));
    const text = ({ cpu, mb }): string => `${ms(cpu)} CPU a minute, ${mb.toFixed(1)} MB`;
    subjects.forEach((subject, index) => {
      if (!wanted(subject)) return;
      rows.push({
        what: `${subject.job.stored.harness}: idle watcher`,
        size,
        measured: text(watching[index]),
        baseline: size.includes("MB") ? undefined : text(polling),
        goal: "≤ 10 ms, ≤ 17 MB private",
        met: watching[index].cpu <= 10 && watching[index].mb <= 17,
      });
    });
  };

  await measure("after a turn", () => true);
  for (const subject of subjects) {
    const replay = replayer(subject);
    if (!replay) continue;
    for (let mb = 0; mb < LOG_MB; mb++) replay("word ".repeat(4000), 50);
    const last = newMark();
    replay(last);
    await subject.scene.until(
      "the end of the log",
      () => subject.scene.store.journal.last(subject.job.stored.id, "assistant").text === last,
    );
  }
  await measure(`after ${LOG_MB} MB of log`, replayer);
  baseline.stop();
  return rows;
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
