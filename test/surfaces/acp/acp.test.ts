import { Readable, Writable } from "node:stream";
import { client, ndJsonStream } from "@agentclientprotocol/sdk";
import { expect, onTestFinished, test } from "vitest";
import { SESSION_VARIABLE } from "../../../src/core/session.ts";
import { ACC, apiError, ask, held, plan, run, runWithPermission, say, sharedScene } from "../../rig/index.ts";

const scene = sharedScene({ harness: "claude-code", programs: ["claude-code", "acpx"] });
const job = scene.session("build");
const STORE = { header: "Store", text: "Which store?", options: ["Postgres", "SQLite"] };

function acpx(...args: string[]) {
  return scene.exec("acpx", ["--agent", `${process.execPath} ${ACC} acp`, "--ttl", "0", ...args], { reject: false });
}

/** An editor, on the official SDK. It has loaded the session that acpx began, by default by its name. */
async function editor({ onPermission, onForm, env, sessionId = job.name } = {}) {
  const server = scene.exec(process.execPath, [ACC, "acp"], { stdin: "pipe", env: { ...scene.env, ...env } });
  const updates = [];
  const { agent } = client()
    .onNotification("session/update", ({ params }) => void updates.push(params.update))
    .onRequest("session/request_permission", (request) => onPermission(request))
    .onRequest("elicitation/create", (request) => onForm(request))
    .connect(ndJsonStream(Writable.toWeb(server.stdin), Readable.toWeb(server.stdout)));
  onTestFinished(async () => {
    server.stdin.end();
    await server;
  });
  await agent.request("initialize", {
    protocolVersion: 1,
    clientCapabilities: onForm && { elicitation: { form: {} } },
  });
  await agent.request("session/load", { sessionId, cwd: scene.cwd, mcpServers: [] });
  return {
    agent,
    updates,
    text: (kind = "agent") =>
      updates.flatMap((update) => (update.sessionUpdate === `${kind}_message_chunk` ? update.content.text : [])).join(),
    prompt: (text: string) => agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text }] }),
    cancel: () => agent.notify("session/cancel", { sessionId }),
  };
}

test("acpx launches a session, and its blanket approval grants the plan and each command once", async () => {
  const touch = () => runWithPermission("touch built");
  scene.model.on("build it", plan("# The plan"), touch(), touch(), say("Built."));
  await acpx("sessions", "new");
  expect(scene.store.sessions.live()).toEqual([]);
  const { stdout, exitCode } = await acpx("--approve-all", "build it");
  expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/acc attach -s build.*touch built.*Built\./s)]);
  expect(scene.read("built")).toBe("");
  expect(job.events("prompt").map(({ prompt }) => prompt.kind)).toEqual(["plan", "permission", "permission"]);
  expect(job.stored).toMatchObject({ state: "idle", permissionMode: "default" });
  expect(await job.screen()).toContain("Built.");
});

test("a later acpx goes on in the same session, and what it denies does not run", async () => {
  scene.model.on("try more", runWithPermission("touch denied"));
  await acpx("--deny-all", "try more");
  expect(job.events("settled").at(-1)?.answer).toBe("rejected");
  expect(scene.read("denied")).toBeUndefined();
  expect(scene.store.sessions.live()).toHaveLength(1);
});

test("a client without forms gets the question as text, and its next prompt is the answer", async () => {
  const thanks = say("Noted.");
  scene.model.on("ask me", ask(STORE), thanks);
  expect((await acpx("ask me")).stdout).toMatch(/Which store\?.*SQLite/s);
  expect((await acpx("--format", "quiet", "2")).stdout.trim()).toBe("Noted.");
  expect((await scene.model.reached(thanks)).toolResults.at(-1)?.text).toContain("SQLite");
});

test("a loaded session replays its history, streams a turn, and can be cancelled", async () => {
  const [[sessionId]] = scene.store.records("acp").entries();
  const { agent, text, updates, prompt, cancel } = await editor({ sessionId });
  await expect.poll(() => text()).toMatch(/Built\..*Noted\./s);
  expect(text("user")).toContain("build it");
  expect((await agent.request("session/list", {})).sessions).toMatchObject([{ sessionId: job.stored.id }]);

  scene.model.on("look around", { ...run("echo looked"), preface: "Looking." }, held(say("Never.")));
  const turn = prompt("look around");
  await expect.poll(() => updates.at(-1)).toMatchObject({ sessionUpdate: "tool_call_update", status: "completed" });
  expect(updates.slice(-3)).toMatchObject([{ content: { text: "Looking.\n\n" } }, { title: "echo looked" }, {}]);
  await cancel();
  expect(await turn).toEqual({ stopReason: "cancelled" });
  await job.state("idle");

  scene.model.on("fail now", ...Array(6).fill(apiError(400, "Scripted to fail.")));
  await expect(prompt("fail now")).rejects.toThrow("Scripted to fail.");
  const unknown = agent.request("session/load", { sessionId: "nowhere", cwd: scene.cwd, mcpServers: [] });
  await expect(unknown).rejects.toMatchObject({ code: -32002 });
});

test("a form goes to a client that takes forms", async () => {
  const thanks = say("Thanks.");
  scene.model.on("two questions", ask(STORE, { ...STORE, header: "Cache", text: "Which cache?" }), thanks);
  const onForm = ({ params }) => {
    const { const: q0 } = params.requestedSchema.properties.q0.oneOf.find(({ title }) => title === "SQLite");
    return { action: "accept", content: { q0, q1_custom: 'a "flat", file' } };
  };
  expect(await (await editor({ onForm })).prompt("two questions")).toEqual({ stopReason: "end_turn" });
  expect((await scene.model.reached(thanks)).toolResults.at(-1)?.text).toMatch(/SQLite.*flat.*, file/s);
});

test("a permission that is answered elsewhere is withdrawn, and one from somebody else's turn is never put", async () => {
  const requests = [];
  const onPermission = (request) => new Promise(() => requests.push(request));
  const { prompt, text } = await editor({ onPermission });
  scene.model.on("shared work", runWithPermission("touch shared"), say("Shared."));
  const turn = prompt("shared work");
  await expect.poll(() => requests).toHaveLength(1);
  expect(requests[0].params.options.map(({ kind }) => kind)).toEqual(["allow_once", "reject_once"]);
  await job.acc("approve");
  await turn;
  expect(requests[0].signal.aborted).toBe(true);

  scene.model.on("own work", runWithPermission("touch own"), say("Done by hand."));
  await job.send("own work");
  await job.prompt("permission");
  await job.acc("approve");
  await expect.poll(() => text()).toContain("Done by hand.");
  expect(requests).toHaveLength(1);
});

test("a client that approves all is asked only about what follows its own message", async () => {
  const asked = [];
  const onPermission = ({ params }) => {
    asked.push(params.toolCall.title);
    return { outcome: { outcome: "selected", optionId: "approve" } };
  };
  const { prompt, text, cancel } = await editor({ onPermission });
  const shown = () => text().split("somebody else's message").length - 1;
  scene.model.on("their work", runWithPermission("touch theirs"));
  await job.send("their work");
  await job.prompt("permission");

  const regretted = prompt("never mind");
  await expect.poll(() => shown() + asked.length).toBe(1);
  expect(asked).toEqual([]);
  await cancel();
  expect(await regretted).toEqual({ stopReason: "cancelled" });
  expect([job.stored.prompt?.kind, scene.store.inbox.open(job.stored.id)]).toEqual(["permission", []]);

  const mine = held(say("Mine is done."));
  scene.model.on("my work", runWithPermission("touch mine"), mine);
  scene.model.on("later work", runWithPermission("touch later"));
  const turn = prompt("my work");
  await expect.poll(shown).toBe(2);
  await job.acc("reject");
  await scene.model.reached(mine);
  await job.acc("send", "later work");
  mine.release();
  await job.prompt("permission");
  await job.acc("reject");
  await turn;
  expect(asked).toEqual(["touch mine"]);
  expect(["theirs", "mine", "later"].map((file) => scene.read(file))).toEqual([undefined, "", undefined]);
});

test("a worker cannot drive its own session through it", async () => {
  const { prompt } = await editor({ env: { [SESSION_VARIABLE]: job.stored.id } });
  await expect(prompt("hello")).rejects.toThrow("cannot drive its own session");
});
