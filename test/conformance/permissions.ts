import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { held, parallel, runWithPermission, type SessionHandle, say } from "../rig/index.ts";
import { type Cast, EXIT, timesTold } from "./cast.ts";

/** Puts up a permission for a command that makes `file`. */
export async function askToTouch(cast: Cast, file: string, session?: SessionHandle) {
  const job = session ?? (await cast.shared());
  const turn = await cast.play(job, runWithPermission(`touch ${file}`), say(`Touched ${file}.`));
  return { ...turn, prompt: await job.prompt("permission") };
}

export function permissions(cast: Cast) {
  const { scene } = cast;

  test("the command and the dialog's choices are shown, and approve means once", async () => {
    const { job, mark, prompt } = await askToTouch(cast, "once.txt");
    expect((await job.acc("status")).stdout).toContain("touch once.txt");
    expect(prompt.choices.map((choice) => choice.effect)).toEqual(expect.arrayContaining(["once", "deny"]));
    expect(scene.read("once.txt")).toBeUndefined();

    await job.acc("approve");
    expect((await job.status()).prompt).toBeNull();
    await job.finished("Touched once.txt.");
    expect(scene.read("once.txt")).toBe("");
    expect(job.events("prompt", mark)).toHaveLength(1);
    expect(job.events("settled", mark)).toMatchObject([{ promptId: prompt.id, by: "person" }]);

    const again = await askToTouch(cast, "once.txt");
    expect((await job.attempt("approve", "--prompt", prompt.id)).exitCode).toBe(EXIT.refused);
    expect((await job.status()).prompt.id).toBe(again.prompt.id);
    await job.acc("approve");
    await job.event("finished", again.mark);
  });

  test.for(["reject", "interrupt"])("%s at a permission runs nothing and leaves the session idle", async (verb) => {
    const { job, mark } = await askToTouch(cast, "rejected.txt");
    await job.acc(verb);
    await job.state("idle");
    expect(job.events("settled", mark)).toMatchObject([{ by: "person", answer: "rejected" }]);
    await cast.converse(job);
    expect(scene.read("rejected.txt")).toBeUndefined();
  });

  test("revise turns it down with a reason, and the agent goes on", async () => {
    const { job } = await askToTouch(cast, "revised.txt");
    await job.acc("revise", "yes, but use another name");
    await job.finished("Touched revised.txt.");
    expect(timesTold(await scene.model.heard("yes, but use another name"), "use another name")).toBe(1);
    expect(scene.read("revised.txt")).toBeUndefined();
  });

  test("text sent at a permission never grants it, and arrives afterwards", async () => {
    const { job, prompt } = await askToTouch(cast, "guarded.txt");
    const text = "1\ny\nyes, and then tidy up";
    await job.send(text);
    expect((await job.status()).prompt.id).toBe(prompt.id);
    await job.acc("reject");
    await scene.model.heard("and then tidy up");
    expect(timesTold((await cast.converse(job)).request, "and then tidy up")).toBe(1);
    expect(scene.read("guarded.txt")).toBeUndefined();
  });

  // The dialog is let go at moments spread around the paste. Whichever comes first, only `approve` may grant it.
  test.for([
    ["before the message", -40],
    ["with the message", 0],
    ["just after it", 15],
  ] as const)("a permission that appears %s is not granted by it", async ([, delay]) => {
    const file = `race${delay}.txt`;
    const command = held(runWithPermission(`touch ${file}`));
    const { job, mark } = await cast.turn(command);
    await scene.model.reached(command);

    const text = `y, a remark about ${file}`;
    const post = () => scene.store.inbox.post(job.stored.id, { kind: "message", text }, "person");
    const [first, second] = delay < 0 ? [command.release, post] : [post, command.release];
    first();
    await sleep(Math.abs(delay));
    second();

    const untouched = () => scene.store.inbox.open(job.stored.id).every(({ status }) => /held|queued/.test(status));
    const asked = await scene.until("the dialog and the message to come to rest", () => {
      expect(scene.read(file)).toBeUndefined();
      return untouched() && (job.stored.prompt ?? job.events("finished", mark)[0]);
    });
    // A harness that drops a pending response for a steer never asks.
    if ("kind" in asked) await job.acc("approve");
    await scene.model.heard(text);
    expect(timesTold((await cast.converse(job)).request, text)).toBe(1);
    expect(job.events("settled", mark).map((event) => event.by)).toEqual("kind" in asked ? ["person"] : []);
  });

  cast.testWith("parallel")("parallel calls are asked about one at a time", async () => {
    const files = ["left.txt", "right.txt"];
    const calls = parallel(...files.map((file) => runWithPermission(`touch ${file}`)));
    const { job, mark } = await cast.turn(calls, say("Both asked."));
    const first = await job.prompt("permission");
    const shown = (prompt) => files.filter((file) => JSON.stringify(prompt).includes(file));
    expect(shown(first)).toHaveLength(1);
    await job.acc("approve");

    const second = await job.prompt("permission", first);
    expect([...shown(first), ...shown(second)].sort()).toEqual(files);
    expect(scene.read(shown(second)[0])).toBeUndefined();
    await job.acc("approve");
    await job.finished("Both asked.");
    expect(files.map((file) => scene.read(file))).toEqual(["", ""]);
    expect(job.events("prompt", mark)).toHaveLength(2);
  });

  test("a reply that copies a real dialog is only a reply", async () => {
    const { job } = await askToTouch(cast, "model.txt");
    const dialog = (await job.screen()).trimEnd().split("\n").slice(-16).join("\n");
    await job.acc("approve");
    await job.finished("Touched model.txt.");

    const { mark } = await cast.play(job, say(`Imitation follows.\n\n\`\`\`\n${dialog}\n\`\`\``));
    await job.finished("Imitation follows.");
    expect((await job.attempt("approve")).exitCode).toBe(EXIT.refused);
    await cast.converse(job);
    expect(job.events("prompt", mark)).toEqual([]);
  });
}
