import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { held, run, type SessionHandle, say } from "../rig/index.ts";
import { type Cast, timesTold } from "./cast.ts";
import { askToTouch } from "./permissions.ts";

function killWatcher(job: SessionHandle) {
  const { watcherPid } = job.stored;
  if (!watcherPid) throw new Error(`${job.name} has no watcher.`);
  process.kill(watcherPid, "SIGKILL");
  return watcherPid;
}

/** Any command that needs the watcher starts a new one. */
async function reviveWatcher(job: SessionHandle, killed: number) {
  await expect.poll(async () => (await job.status()).watcherPid ?? killed).not.toBe(killed);
}

export function crashes(cast: Cast) {
  const { scene } = cast;

  test("a watcher killed again and again in a turn loses and repeats no event", async () => {
    const steps = [0, 5, 20, 60].map((delay) => ({
      delay,
      step: held({ ...run(`echo step ${delay}`), preface: `Step ${delay}.` }),
    }));
    const { job, mark } = await cast.turn(...steps.map(({ step }) => step), say("Survived."));
    for (const { step, delay } of steps) {
      await scene.model.reached(step);
      step.release();
      // Spreads the kills over the moments at which the log is written and read.
      await sleep(delay);
      await reviveWatcher(job, killWatcher(job));
    }
    await job.finished("Survived.");
    expect(job.events(undefined, mark)).toMatchObject([
      { type: "user" },
      ...steps.flatMap(({ delay }) => [
        { type: "assistant", text: `Step ${delay}.` },
        { type: "tool", call: { command: `echo step ${delay}` } },
        { type: "tool_result" },
      ]),
      { type: "assistant", text: "Survived." },
      { type: "turn_end" },
      { type: "finished" },
    ]);
  });

  test("a prompt is announced once and stays answerable when its watcher is killed", async () => {
    const { job, mark, prompt } = await askToTouch(cast, "orphan.txt");
    await reviveWatcher(job, killWatcher(job));
    expect(await job.status()).toMatchObject({ state: "waiting", prompt: { id: prompt.id } });
    killWatcher(job);
    await job.acc("approve");
    await job.finished("Touched orphan.txt.");
    expect(job.events("prompt", mark)).toHaveLength(1);
    expect(job.events("settled", mark)).toMatchObject([{ promptId: prompt.id, by: "person" }]);
  });

  test.for([0, 10, 40])("a watcher killed %i ms into typing sends the message once", async (delay) => {
    const job = await cast.shared();
    const mark = job.mark();
    const text = cast.cue(say(`Typed once after ${delay} ms.`));
    const { id } = scene.store.inbox.post(job.stored.id, { kind: "message", text }, "person");
    await scene.until("the typing to begin", () => scene.store.inbox.get(id)?.status !== "pending");
    await sleep(delay);
    await reviveWatcher(job, killWatcher(job));
    await job.finished(`Typed once after ${delay} ms.`);
    expect(timesTold((await cast.converse(job)).request, text)).toBe(1);
    expect(job.events("user", mark).map((event) => Boolean(event.typedInPane))).toEqual([false, false]);
  });

  test("a killed pane or tmux server ends the session with its reason, and a message resumes it", async () => {
    const job = await cast.fresh();
    const endings = [
      [() => process.kill(job.stored.pane?.pid ?? Number.NaN, "SIGKILL"), /SIGKILL|signal|killed/i],
      [() => scene.exec("tmux", ["-S", job.stored.pane?.socket ?? "", "kill-server"]), /tmux/i],
    ] as const;
    for (const [end, reason] of cast.can("resume") ? endings : endings.slice(0, 1)) {
      const mark = job.mark();
      await end();
      expect((await job.event("ended", mark)).reason).toMatch(reason);
      expect((await job.status()).state).toBe("ended");
      if (cast.can("resume")) expect((await cast.converse(job)).request.assistantTexts).toContain("Ready.");
    }
  });

  cast.testWith("resume")("a message resumes a session whose watcher and server died together", async () => {
    const job = await cast.fresh();
    const socket = job.stored.pane?.socket ?? "";
    killWatcher(job);
    await scene.exec("tmux", ["-S", socket, "kill-server"]);
    await expect.poll(async () => (await job.status()).state).toMatch(/suspended|ended/);
    const { request, reply } = await cast.converse(job);
    expect(request.assistantTexts).toContain("Ready.");
    expect(job.events("assistant").map((event) => event.text)).toEqual(["Ready.", reply]);
  });
}
