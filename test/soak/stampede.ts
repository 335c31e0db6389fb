import { setTimeout as sleep } from "node:timers/promises";
import { timesTold } from "../../src/rehearsal/model.ts";
import { say, write } from "../../src/rehearsal/steps.ts";
import { postMortem } from "../rig/post-mortem.ts";
import { ACC } from "../rig/programs.ts";
import { Scene } from "../rig/scene.ts";
import { demandNoStrays } from "./strays.ts";
import { demand, type Tally } from "./tally.ts";

const PATIENCE_MS = 600_000;

/** Many launches at once through `acc`, each into a worktree of one repository. The last two want the same name. */
export async function stampede(harness: string, launches: number, tally: Tally) {
  const scene = await new Scene({ harness, git: true }).open();
  const acc = (...args: string[]) =>
    scene.exec(process.execPath, [ACC, ...args], { reject: false, all: true, timeout: PATIENCE_MS });
  const allSucceed = (results) => {
    const failed = results.filter((result) => result.failed);
    demand(failed.length === 0, "request", failed.map(({ command, all }) => `${command}\n${all}`).join("\n"));
  };
  try {
    const jobs = await Promise.all(
      Array.from({ length: launches }, async (_, at) => {
        const [name, task] = [`job${Math.min(at, launches - 2)}`, `Do chore ${at} now`];
        scene.model.on(task, write("chore.txt", `${task}\n`), say("Written."));
        const flags = ["--name", name, "--permission-mode", "acceptEdits", "--worktree", "manual"];
        return { name, task, result: await acc("launch", ...flags, task) };
      }),
    );
    const refused = jobs.slice(-2).find(({ result }) => result.failed);
    demand(
      refused?.result.all.includes(refused.name),
      "request",
      "Of two launches with one name, one must be refused.",
    );
    const started = jobs.filter((job) => job !== refused);
    allSucceed(started.map(({ result }) => result));

    const busy = () => scene.store.sessions.live().filter(({ state }) => state !== "idle");
    for (const deadline = Date.now() + PATIENCE_MS; busy().length > 0 && Date.now() < deadline; ) await sleep(500);
    demand(busy().length === 0, "stuck", `Not at rest: ${busy().map(({ name, state }) => `${name} is ${state}`)}`);
    const told = (task: string) => Math.max(...scene.model.requests.map((request) => timesTold(request, task)));
    demand(told(refused.task) === 0, "doubled", "The task of the refused launch reached the model.");
    for (const { name, task } of started) {
      tally.add("session");
      tally.add("message");
      demand(told(task) === 1, told(task) ? "doubled" : "lost", `The model got "${task}" ${told(task)} times.`);
      const work = scene.read(`${scene.session(name).stored.worktree.path}/chore.txt`);
      demand(work === `${task}\n`, "lost", `The worktree of ${name} holds ${work}.`);
    }

    allSucceed(await Promise.all(started.map(({ name }) => acc("stop", "-s", name))));
    allSucceed(await Promise.all(started.map(({ name }) => acc("discard", "-s", name))));
    await demandNoStrays(scene);
    const left = `${await scene.git("worktree", "list")}\n${await scene.git("branch")}`;
    demand(left.split("\n").length === 2, "stray", `Worktrees and branches:\n${left}`);
  } catch (error) {
    tally.fail(error, `In: npm run soak -- launches\n${await postMortem(scene)}`);
  } finally {
    await scene.close();
  }
}
