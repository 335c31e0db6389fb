import { setTimeout as sleep } from "node:timers/promises";
import { loadDriver } from "../src/harness/registry.ts";
import { openContext } from "../src/operations/context.ts";
import { openPane } from "../src/operations/panes.ts";
import { harnessNamed, requireProgram } from "../src/operations/programs.ts";
import { PaneLink } from "../src/tmux/pane.ts";
import { ROOT } from "../test/rig/programs.ts";
import { median, ms, type Row } from "./row.ts";
import { launchSubject, newMark, type Subject } from "./subject.ts";

const RUNS = 15;
const CROWD = 10;

export async function launchRows(subject: Subject): Promise<Row[]> {
  const usual = await launchRow(subject, "beside 1 session");
  for (let running = 1; running < CROWD; running++) await launchSubject(subject.scene);
  return [usual, await launchRow(subject, `beside ${CROWD} sessions`)];
}

/** From typing `acc launch` until the session is up, against the same program started in a pane with no watcher. */
async function launchRow({ scene, job }: Subject, size: string): Promise<Row> {
  const [whole, own]: number[][] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    own.push(await startUnwatched(scene, job.stored));
    const name = newMark();
    const start = performance.now();
    const launching = scene.launch("hello", "--name", name, "--permission-mode", "default");
    await scene.until("the start", () => (scene.store.sessions.named(name)?.state ?? "starting") !== "starting");
    whole.push(performance.now() - start);
    await (await launching).acc("stop");
  }
  const overhead = median(whole.map((took, run) => took - own[run]));
  return {
    what: `${job.stored.harness}: launch, over the harness's own start`,
    size,
    measured: `${ms(overhead)} (${ms(median(whole))} in all)`,
    baseline: `its own start: ${ms(median(own))}`,
    goal: "≤ 250 ms",
    met: overhead <= 250,
  };
}

async function startUnwatched({ store, env }: Subject["scene"], like: Subject["job"]["stored"]): Promise<number> {
  const context = openContext({ role: "person", env }, `${ROOT}/dist`, { store });
  const harness = await harnessNamed(context, like.harness);
  const session = { ...like, id: newMark(), name: newMark(), state: "ended" as const };
  store.sessions.create(session);
  const openDriver = await loadDriver(harness.id);
  await openPane(context, session, harness, await requireProgram(context, harness, env), null);
  const { id, pane, cwd, locations, conversationId, permissionMode } = store.sessions.get(session.id);
  const driver = openDriver(
    { ...pane, cwd, env: locations, sessionDir: store.sessionDir(id), conversationId, permissionMode },
    null,
  );
  const link = new PaneLink(pane, id);
  do {
    await sleep(10);
    driver.read();
  } while (driver.look((await link.capture()).screen).state !== "idle");
  const took = Date.now() - pane.startedAt;
  await link.kill();
  link.close();
  return took;
}
