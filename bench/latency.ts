import { readFileSync, watch } from "node:fs";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { held, runWithPermission, say } from "../src/rehearsal/steps.ts";
import { PaneLink } from "../src/tmux/pane.ts";
import { ACC } from "../test/rig/programs.ts";
import { median, p95, type Row, spread } from "./row.ts";
import { newMark, observe, observeBaseline, type Subject, startServer } from "./subject.ts";
import { Timeline } from "./timeline.ts";

const TURNS = 40;
const DIALOGS = 20;
const SIZES = { "200 B": 200, "2 kB": 2000 };

/** Real turns of a real harness, timed from outside: the log's file event, the pane's own output, the followers' pipes. */
export async function latencyRows(subject: Subject): Promise<Row[]> {
  const { scene, job, logs } = subject;
  const { id, harness, pane } = job.stored;
  const written = new Timeline();
  const watches = logs.map((log) =>
    watch(log, () => {
      const at = performance.now();
      written.add(
        readFileSync(log, "latin1")
          .match(/mark\d+z/g)
          ?.join(" ") ?? "",
        at,
      );
    }),
  );
  const shell = observe(scene, ACC, "events", "-s", id, "--follow", "--json");
  const server = await startServer(scene);
  const stream = await fetch(`${server.url}/events?session=${id}`, { headers: server.headers });
  const http = Timeline.of(Readable.fromWeb(stream.body).on("error", () => {}));
  const baseline = observeBaseline(subject);
  await Promise.all([shell.first([subject.reply]), baseline.first([subject.reply])]);

  /** Resolves with the time until the harness's log confirms the message. */
  const post = async (text: string): Promise<number> => {
    // Out of step with the baseline's clock.
    await sleep(100 + Math.random() * 300);
    const start = performance.now();
    const request = scene.store.inbox.post(id, { kind: "message", text }, "person");
    const submitted = scene.model.heard(text.slice(0, 20)).then(() => performance.now());
    const confirmed = scene.until("delivery", () => scene.store.inbox.get(request.id).status === "delivered");
    return (await Promise.race([submitted, confirmed.then(() => performance.now())])) - start;
  };

  const rows: Row[] = [];
  for (const [size, length] of Object.entries(SIZES)) {
    const samples = { request: [], shell: [], http: [], baseline: [] };
    const padded = (mark: string): string => `${mark} ${"word ".repeat(length / 5)}`.trim();
    for (let turn = 0; turn < TURNS; turn++) {
      const [cue, reply] = [newMark(), newMark()];
      scene.model.on(cue, say(padded(reply)));
      samples.request.push(await post(padded(cue)));
      const { at } = await written.first([reply]);
      samples.shell.push((await shell.first([reply])).at - at);
      samples.http.push((await http.first([reply])).at - at);
      samples.baseline.push((await baseline.first([`logged ${reply}`])).at - at);
      await job.finished(reply);
    }
    for (const surface of ["shell", "http"]) {
      rows.push({
        what: `${harness}: log line → event, ${surface === "http" ? "HTTP" : surface}`,
        size,
        measured: spread(samples[surface]),
        baseline: spread(samples.baseline),
        goal: "median ≤ 7 ms, p95 ≤ 25 ms",
        met: median(samples[surface]) <= 7 && p95(samples[surface]) <= 25,
      });
    }
    const { request } = samples;
    rows.push({
      what: `${harness}: inbox → submitted`,
      size,
      measured: spread(request),
      goal: "≤ 150 ms",
      met: p95(request) <= 150,
    });
  }
  for (const each of watches) each.close();

  const drawn = new Timeline();
  const link: PaneLink = new PaneLink(pane, id, async () => {
    const at = performance.now();
    drawn.add((await link.capture())?.screen.lines.join("\n") ?? "", at);
  });
  await link.capture();
  const dialogs = { shell: [], baseline: [] };
  for (let turn = 0; turn < DIALOGS; turn++) {
    const [cue, file, reply] = [newMark(), newMark(), newMark()];
    const step = held(runWithPermission(`touch ${file}`));
    scene.model.on(cue, step, say(reply));
    await post(cue);
    // A TUI holds back a dialog that comes soon after typing, which would give its log a head start.
    await sleep(1200 + Math.random() * 300);
    step.release();
    const prompt = await job.prompt("permission");
    const shown = [file, ...prompt.choices.map(({ label }) => label.slice(0, 12))];
    const { at } = await drawn.first(shown);
    dialogs.shell.push((await shell.first([`"${prompt.id}"`, file])).at - at);
    dialogs.baseline.push((await baseline.first(shown)).at - at);
    await job.acc("approve");
    await job.finished(reply);
  }
  rows.push({
    what: `${harness}: dialog drawn → prompt event`,
    size: "a permission",
    measured: spread(dialogs.shell),
    baseline: spread(dialogs.baseline),
    goal: "p95 ≤ 50 ms",
    met: p95(dialogs.shell) <= 50,
  });
  link.close();
  for (const observer of [shell, server, baseline]) observer.stop();
  return rows;
}
