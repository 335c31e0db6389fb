import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { held, runWithPermission, say } from "../src/rehearsal/steps.ts";
import { PaneLink } from "../src/tmux/pane.ts";
import { ACC } from "../test/rig/programs.ts";
import { observeWrites } from "./log-writes.ts";
import { median, p95, type Row, spread } from "./row.ts";
import { newMark, observe, observeBaseline, padded, type Subject, startServer, TEXT_SIZES } from "./subject.ts";
import { Timeline } from "./timeline.ts";

const TURNS = 40;
const DIALOGS = 20;

type Observers = Record<"written" | "shell" | "http" | "baseline", Timeline>;

/** Real turns of a real harness, timed from outside: the log's file event, the pane's own output, the followers' pipes. */
export async function latencyRows(subject: Subject): Promise<Row[]> {
  const { scene, job, logs } = subject;
  const { id } = job.stored;
  const written = observeWrites(logs);
  const shell = observe(scene, ACC, "events", "-s", id, "--follow", "--json");
  const server = await startServer(scene);
  const stream = await fetch(`${server.url}/events?session=${id}`, { headers: server.headers });
  const http = Timeline.of(Readable.fromWeb(stream.body).on("error", () => {}));
  const baseline = observeBaseline(subject);
  await Promise.all([shell.first([subject.reply]), baseline.first([subject.reply])]);

  const rows: Row[] = [];
  for (const measure of [turnRows, dialogRows]) {
    for (const size of Object.keys(TEXT_SIZES)) {
      rows.push(...(await measure(subject, { written, shell, http, baseline }, size)));
    }
  }
  for (const observer of [written, shell, server, baseline]) observer.stop();
  return rows;
}

async function turnRows(subject: Subject, observers: Observers, size: string): Promise<Row[]> {
  const { scene, job } = subject;
  const samples = { request: [], shell: [], http: [], baseline: [] };
  for (let turn = 0; turn < TURNS; turn++) {
    const [cue, reply] = [newMark(), newMark()];
    scene.model.on(cue, say(padded(reply, size)));
    samples.request.push(await post(subject, observers.written, padded(cue, size)));
    const { at } = await observers.written.first([reply]);
    samples.shell.push((await observers.shell.first([reply])).at - at);
    samples.http.push((await observers.http.first([reply])).at - at);
    samples.baseline.push((await observers.baseline.first([`logged ${reply}`])).at - at);
    await job.finished(reply);
  }
  const { harness } = job.stored;
  return [
    ...Object.entries({ shell: samples.shell, HTTP: samples.http }).map(([surface, delays]) => ({
      what: `${harness}: log line → event, ${surface}`,
      size,
      measured: spread(delays),
      baseline: spread(samples.baseline),
      goal: "median ≤ 7 ms, p95 ≤ 25 ms",
      met: median(delays) <= 7 && p95(delays) <= 25,
    })),
    {
      what: `${harness}: inbox → submitted`,
      size,
      measured: spread(samples.request),
      goal: "≤ 150 ms",
      met: p95(samples.request) <= 150,
    },
  ];
}

async function dialogRows(subject: Subject, { written, shell, baseline }: Observers, size: string): Promise<Row[]> {
  const { scene, job } = subject;
  const { id, harness, pane } = job.stored;
  const drawn = new Timeline();
  const link: PaneLink = new PaneLink(pane, id, async () => {
    const at = performance.now();
    drawn.add((await link.capture())?.screen.lines.join("\n") ?? "", at);
  });
  await link.capture();
  const samples = { shell: [], logged: [], baseline: [] };
  for (let turn = 0; turn < DIALOGS; turn++) {
    const [cue, file, reply] = [newMark(), newMark(), newMark()];
    const step = held(runWithPermission(`printf ${padded(file, size)} > ${file}`));
    scene.model.on(cue, step, say(reply));
    await post(subject, written, cue);
    // A TUI holds back a dialog that comes soon after typing, which would give its log a head start.
    await sleep(1200 + Math.random() * 300);
    step.release();
    const prompt = await job.prompt("permission");
    const shown = [file, ...prompt.choices.map(({ label }) => label.slice(0, 12))];
    const { at } = await drawn.first(shown);
    samples.shell.push((await shell.first([`"${prompt.id}"`, file])).at - at);
    samples.logged.push((await written.first([file])).at - at);
    samples.baseline.push((await baseline.first(shown)).at - at);
    await job.acc("approve");
    await job.finished(reply);
  }
  link.close();
  return [
    {
      what: `${harness}: dialog drawn → prompt event`,
      size: `a command of ${size}`,
      measured: `${spread(samples.shell)}; its call is logged at ${spread(samples.logged)}`,
      baseline: spread(samples.baseline),
      goal: "p95 ≤ 50 ms",
      met: p95(samples.shell) <= 50,
    },
  ];
}

/** Resolves with the time until the message reaches the harness's log or the model, whichever is first. */
async function post({ scene, job }: Subject, written: Timeline, text: string): Promise<number> {
  // Out of step with the baseline's clock.
  await sleep(100 + Math.random() * 300);
  const start = performance.now();
  scene.store.inbox.post(job.stored.id, { kind: "message", text }, "person");
  const [mark] = text.split(" ");
  const heard = scene.model.heard(mark).then(() => performance.now());
  return Math.min((await written.first([mark])).at, await heard) - start;
}
