import { expect } from "vitest";
import { held, run, type SessionHandle, say, subagent } from "../rig/index.ts";
import type { Cast } from "./cast.ts";

export async function tokensOf(job: SessionHandle) {
  return (await job.status()).usage.tokens;
}

/** Gives a function that sums what the model has reported from now on. */
export function meter({ scene: { model } }: Cast) {
  const earlier = new Set(model.requests);
  return () => model.usage((request) => !earlier.has(request));
}

export function cost(cast: Cast) {
  cast.testWith("usage")("tokens are counted live, by kind, once each, with those of subagents", async () => {
    const reported = meter(cast);
    const usage = { input: 1111, output: 222, cacheRead: 3333, cacheWrite: 44 };
    const ending = held(say("Counted."));
    const job = await cast.launch("default", cast.cue({ ...run("echo count"), preface: "Counting.", usage }, ending));
    await cast.scene.model.reached(ending);
    expect(reported()).toMatchObject({ input: 1111, output: 222, cacheRead: 3333 });
    if (!cast.traits.lacks?.includes("liveUsage")) await expect.poll(() => tokensOf(job)).toEqual(reported());

    ending.release();
    await job.finished("Counted.");
    expect(await tokensOf(job)).toEqual(reported());

    if (cast.traits.lacks?.includes("subagents")) return;
    const errand = cast.cue({ ...say("Counted too."), usage: { output: 90_000 } });
    const { mark } = await cast.play(job, subagent("Count along", errand));
    await job.event("finished", mark);
    await expect.poll(async () => (await tokensOf(job)).output).toBeGreaterThan(90_000);
    await job.state("idle");
    expect(await tokensOf(job)).toEqual(reported());
  });
}
