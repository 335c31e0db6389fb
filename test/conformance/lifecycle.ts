import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { processTree } from "../../src/system/processes.ts";
import { type SessionHandle, say } from "../rig/index.ts";
import { type Cast, EXIT } from "./cast.ts";
import { meter, tokensOf } from "./cost.ts";

const treeOf = (root: number | null) => processTree(root, "NO_SUCH=marker", []).map(({ pid }) => pid);
const said = (job: SessionHandle) => job.events("assistant").map((event) => event.text);

export function lifecycle(cast: Cast) {
  const { scene, harness } = cast;

  cast.testWith("resume")("a message resumes a suspended session with its history, model and effort", async () => {
    const reported = meter(cast);
    const model = scene.stage.models[1];
    const job = await cast.fresh("default", "--model", model, ...(cast.can("effort") ? ["--effort", "low"] : []));
    const { id, conversationId } = job.stored;
    const before = scene.model.requests.at(-1);
    expect(model).toContain(before?.model);
    if (cast.can("effort")) expect(before?.effort).toBe("low");

    await job.acc("suspend");
    expect((await job.status()).state).toBe("suspended");
    const { request, reply } = await cast.converse(job);
    expect(request).toMatchObject({ model: before?.model, effort: before?.effort });
    expect(request.assistantTexts).toContain("Ready.");
    expect(job.stored).toMatchObject({ id, conversationId, permissionMode: "default" });
    expect(said(job)).toEqual(["Ready.", reply]);
    if (cast.can("usage")) expect(await tokensOf(job)).toEqual(reported());
  });

  test("stop ends the whole process tree, and only resume brings the session back", async () => {
    const job = await cast.fresh();
    const tree = treeOf(job.stored.pane?.pid ?? null);
    expect(tree).not.toEqual([]);
    await job.acc("stop");
    expect((await job.status()).state).toBe("ended");
    expect(tree.flatMap(treeOf)).toEqual([]);
    expect(job.events("ended")).toHaveLength(1);
    expect((await job.attempt("send", "Are you there?")).exitCode).toBe(EXIT.refused);
    await job.acc("stop");

    if (!cast.can("resume")) return;
    await job.acc("resume");
    const { request, reply } = await cast.converse(job);
    expect(request.assistantTexts).toContain("Ready.");
    expect(said(job)).toEqual(["Ready.", reply]);
  });

  cast.testWith("resume", "conversationList")("continue takes up a folder's newest conversation", async () => {
    // A launch in a subfolder would leave it to a person to trust the whole repository.
    await cast.shared();
    const cwd = join(scene.cwd, "continued");
    mkdirSync(cwd);
    const job = await cast.fresh("default", "--cwd", cwd);
    const { conversationId } = job.stored;
    await job.acc("stop");
    // Without paneward's record of it, it is a conversation that was started elsewhere.
    scene.store.sessions.delete(job.stored.id);
    expect((await scene.acc("resume", "--harness", harness.id, "--json")).stdout).toContain(conversationId);

    const text = cast.cue(say("Carrying on."));
    // Two who take it up at once get one session.
    const flags = ["--cwd", cwd, "--permission-mode", "default"];
    const both = await Promise.all([scene.json("continue", ...flags, text), scene.json("continue", ...flags)]);
    expect(both[1].session.id).toBe(both[0].session.id);
    const continued = scene.session(both[0].session.name);
    await continued.finished("Carrying on.");
    expect((await scene.model.heard(text)).assistantTexts).toContain("Ready.");
    expect(said(continued)).toEqual(["Carrying on."]);
  });

  cast.testWith("fork")("a fork starts from the same history and then goes its own way", async () => {
    const job = await cast.fresh();
    const reported = meter(cast);
    await job.acc("fork", "--name", "forked");
    const fork = scene.session("forked");
    const inFork = await cast.converse(fork);
    expect(inFork.request.assistantTexts).toContain("Ready.");
    expect(said(fork)).toEqual([inFork.reply]);
    expect(fork.stored.conversationId).not.toBe(job.stored.conversationId);
    if (cast.can("usage")) expect(await tokensOf(fork)).toEqual(reported());

    const inOriginal = await cast.converse(job);
    expect(inOriginal.request.assistantTexts).toEqual(["Ready."]);
    expect(said(job)).toEqual(["Ready.", inOriginal.reply]);
  });

  cast.testWith("rewind")("rewind drops the last turns, in a fork or in place", async () => {
    const job = await cast.fresh();
    const [second, third] = [await cast.converse(job), await cast.converse(job)];
    if (cast.can("fork")) {
      await job.acc("rewind", "1", "--fork", "--name", "rewound");
      const { request } = await cast.converse(scene.session("rewound"));
      expect(request.assistantTexts).toEqual(["Ready.", second.reply]);
    }

    expect((await job.attempt("rewind", "9")).exitCode).not.toBe(0);
    await job.acc("rewind", "2");
    const { request, reply } = await cast.converse(job);
    expect(request.assistantTexts).toEqual(["Ready."]);
    expect(request.userTexts.join()).not.toContain(second.text);
    expect(said(job)).toEqual(["Ready.", second.reply, third.reply, reply]);
  });

  test("a program that exits at once is reported with its last lines", async ({ onTestFinished }) => {
    const { settings } = cast.traits;
    const command = settings?.harnesses?.[harness.id]?.command ?? [harness.executables[0]];
    scene.configure({ ...settings, harnesses: { [harness.id]: { command: [...command, "--frobnicate"] } } });
    onTestFinished(() => scene.configure(settings));
    const { exitCode, all } = await scene.attempt("launch", "--worktree", "off", "--permission-mode", "default", "Go");
    expect([exitCode, all]).toEqual([EXIT.failed, expect.stringMatching(/frobnicate|--help/)]);
  });
}
