import { expect } from "vitest";
import { plan, say, write } from "../rig/index.ts";
import { type Cast, timesTold } from "./cast.ts";

const LONG_PLAN = `# Move the store\n\n${Array.from({ length: 120 }, (_, i) => `${i + 1}. Carry out part ${i + 1}.`).join("\n")}`;

export function plans(cast: Cast) {
  const { scene } = cast;

  cast.testWith("plan")("a plan arrives in full, is revised, rejected, and approved only when asked", async () => {
    const task = cast.cue(plan(LONG_PLAN), plan("# Second plan"), plan("# Third plan"));
    const job = await cast.launch("plan", task);
    const first = await job.prompt("plan");
    expect((await job.status()).prompt.plan.trim()).toBe(LONG_PLAN);
    expect(job.events("finished")).toEqual([]);

    await job.send("1 looks right, approve it once you have added tests");
    const second = await job.prompt("plan", first);
    expect(second.plan.trim()).toBe("# Second plan");
    expect(timesTold(await scene.model.heard("added tests"), "once you have added tests")).toBe(1);

    await job.acc("revise", "Shorter, please.\nTwo steps at most.");
    expect((await job.prompt("plan", second)).plan.trim()).toBe("# Third plan");
    await scene.model.heard("Two steps at most.");

    await job.acc("reject");
    expect((await job.state("idle")).permissionMode).toBe("plan");

    await cast.play(job, plan("# Last plan"), write("planned.txt", "built\n"), say("Built as planned."));
    expect((await job.prompt("plan")).plan.trim()).toBe("# Last plan");
    expect(scene.read("planned.txt")).toBeUndefined();
    const mark = job.mark();
    await job.acc("approve");
    expect((await job.status()).prompt?.kind).not.toBe("plan");
    expect((await cast.allowAll(job, mark)).permissionMode).not.toBe("plan");
    expect(scene.read("planned.txt")).toBe("built\n");
    expect(job.events("prompt").filter(({ prompt }) => prompt.kind === "plan")).toHaveLength(4);
    expect(job.events("finished", mark)).toMatchObject([{ result: "Built as planned." }]);
    expect(job.events("user").filter((event) => event.typedInPane)).toEqual([]);
  });

  cast.testWith("plan", "resume")("a plan outlives its pane, and approving it resumes the work", async () => {
    const task = cast.cue(plan("# Patient plan"), write("patient.txt", "built\n"), say("Built after the wait."));
    const job = await cast.launch("plan", task);
    const prompt = await job.prompt("plan");
    await job.acc("suspend");
    expect(await job.status()).toMatchObject({ state: "suspended", prompt: { id: prompt.id } });

    const mark = job.mark();
    await job.acc("approve");
    await cast.allowAll(job, mark);
    expect(scene.read("patient.txt")).toBe("built\n");
  });
}
