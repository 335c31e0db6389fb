import { expect, test } from "vitest";
import { timesTold } from "../../../src/rehearsal/model.ts";
import { typeInPane } from "../../conformance/person.ts";
import { held, plan, runWithPermission, say, sharedScene } from "../../rig/index.ts";

const scene = sharedScene({ harness: "codex" });

test("feedback arrives once though the watcher dies between closing the dialog and sending it", async () => {
  scene.model.queue(runWithPermission("touch made"), say("Understood."));
  const job = await scene.launch("Make it", "--permission-mode", "default");
  const prompt = await job.prompt("permission");

  // What a watcher leaves behind that is killed just after its Escape.
  process.kill(job.stored.watcherPid, "SIGKILL");
  const { inbox } = scene.store;
  const text = "Use another name";
  const request = inbox.post(
    job.stored.id,
    { kind: "answer", promptId: prompt.id, answer: { kind: "revise", text } },
    "person",
  );
  inbox.mark(request, "typing");
  inbox.saveCheckpoint(request.id, { thenSend: text });
  await job.tmux("send-keys", "Escape");
  await expect.poll(() => job.screen()).toContain("interrupted");

  await job.acc("wait");
  await job.finished("Understood.");
  expect(timesTold(scene.model.requests.at(-1), text)).toBe(1);
  expect(job.events("settled")).toMatchObject([{ by: "person" }]);
  expect(job.events("finished")).toHaveLength(1);
  expect(scene.read("made")).toBeUndefined();
});

test("a long message that begins like a command runs nothing", async () => {
  const rest = "and then some more words\n".repeat(80);
  const job = await scene.launch(`!touch escaped\n${rest}Last.`, "--permission-mode", "bypassPermissions");
  await job.send(`/compact ${rest}See shot.png`);
  expect(timesTold(await scene.model.heard(`/compact ${rest}See shot.png`), `!touch escaped\n${rest}Last.`)).toBe(1);
  expect(scene.read("escaped")).toBeUndefined();
});

test("a draft comes back though the watcher dies as the message goes in", async () => {
  const job = await scene.launch("Begin", "--permission-mode", "default");
  await job.finished("Done.");
  await typeInPane(job, "half a thought");
  const { inbox } = scene.store;
  const { watcherPid, id } = job.stored;
  const request = inbox.post(id, { kind: "message", text: "From afar" }, "person");
  const hasGoneIn = () => inbox.get(request.id).checkpoint?.stage === "submitting";
  await expect.poll(hasGoneIn, { interval: 1 }).toBe(true);
  process.kill(watcherPid, "SIGKILL");

  await job.acc("wait");
  expect(timesTold(await scene.model.heard("From afar"), "half a thought")).toBe(0);
  await expect.poll(() => job.screen()).toContain("half a thought");
});

test("queued messages that Codex puts back in its box are sent anew, as text", async () => {
  const work = held(say("Never said."));
  scene.model.queue(work);
  const job = await scene.launch("Work", "--permission-mode", "default");
  await scene.model.reached(work);
  const texts = ["!touch returned", "/help me too"];
  for (const text of texts) await job.send(text);
  // Like a rejection, and unlike Escape, this ends the turn without sending what is queued.
  await job.tmux("send-keys", "C-c");
  await job.finished("Done.");
  await job.acc("wait");
  const request = await scene.model.heard(texts[1]);
  expect(texts.map((text) => timesTold(request, text))).toEqual([1, 1]);
  expect(scene.read("returned")).toBeUndefined();
});

test("a plan that is approved straight after a suspension is carried out outside plan mode", async () => {
  scene.model.queue(plan("# Patient plan"), say("Built."));
  const job = await scene.launch("Plan it", "--permission-mode", "plan", "--plan-approval", "ask");
  await job.prompt("plan");
  await job.acc("suspend");
  await job.acc("approve");
  const { body } = await scene.model.heard("Your plan is approved");
  const modes = [...JSON.stringify(body.input).matchAll(/<collaboration_mode>([^\\]*)/g)].map(([, heading]) => heading);
  expect(modes[0]).toContain("Plan");
  expect(modes.at(-1)).toContain("Default");
});
