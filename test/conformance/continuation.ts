import { expect } from "vitest";
import { ACC, ask, plan, runWithPermission, say } from "../rig/index.ts";
import type { Cast } from "./cast.ts";
import { STORE } from "./forms.ts";

/** Whatever is said to a session without a pane resumes it, and then takes effect. */
export function continuation(cast: Cast) {
  const { scene } = cast;

  cast.testWith("resume", "plan")("a plan outlives a suspension, and its approval resumes the work", async () => {
    const job = await cast.launch("plan", cast.cue(plan("# Sleep on it"), say("Built after a sleep.")));
    const prompt = await job.prompt("plan");
    await job.acc("suspend");
    expect((await job.status()).prompt).toMatchObject({ id: prompt.id });
    await job.acc("resume");
    expect((await job.status()).state).toBe("waiting");
    await job.acc("approve", "--prompt", job.stored.prompt.id);
    await job.finished("Built after a sleep.");
    expect(job.stored.permissionMode).toBe("default");
    expect(job.events("settled").at(-1)).toMatchObject({ by: "person", answer: "approved" });
  });

  cast.testWith("resume")("a permission given while suspended grants that call, and no other", async () => {
    const [asked, other] = ["touch slept.txt", "touch other.txt"].map(runWithPermission);
    const job = await cast.launch("default", cast.cue(asked, asked, other));
    const prompt = await job.prompt("permission");
    await job.acc("suspend");
    expect(scene.read("slept.txt")).toBeUndefined();
    await job.acc("approve");
    expect(JSON.stringify(await job.prompt("permission", prompt))).toContain("other.txt");
    expect([scene.read("slept.txt"), scene.read("other.txt")]).toEqual(["", undefined]);
  });

  cast.testWith("resume", "questions")("a form is still answerable after its pane was killed", async () => {
    const job = await cast.launch(cast.traits.asksIn ?? "default", cast.cue(ask(STORE)));
    await job.prompt("question");
    await job.send("And a word for later");
    process.kill(job.stored.pane.pid, "SIGKILL");
    await job.state("ended");
    await job.acc("form", "3");
    const told = JSON.stringify((await scene.model.heard("And a word for later")).body);
    expect(told).toMatch(/Store: Redis.*And a word for later/);
  });

  cast.testWith("fork", "conversationList")(
    "a conversation that is open elsewhere is forked, never shared",
    async () => {
      const job = await cast.fresh();
      const { conversationId } = job.stored;
      const env = { PANEWARD_STATE_DIR: `${scene.store.dir}/elsewhere` };
      const elsewhere = (...args: string[]) =>
        scene.exec(process.execPath, [ACC, ...args, "--json"], { env: { ...scene.env, ...env } });
      try {
        const { session, notes } = JSON.parse(
          (await elsewhere("resume", conversationId, "--harness", cast.harness.id)).stdout,
        );
        expect(notes.join()).toContain("fork");
        expect(session.conversationId).not.toBe(conversationId);
      } finally {
        await elsewhere("stop");
      }
    },
  );
}
