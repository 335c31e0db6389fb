import { expect, onTestFinished, test, vi } from "vitest";
import { line } from "../../../src/core/document.ts";
import { onCommand } from "../../../src/surfaces/openclaw/inbound/listen.ts";
import { Service } from "../../../src/surfaces/openclaw/service.ts";
import { TOOLS } from "../../../src/surfaces/openclaw/tools/specs.ts";
import { toolOf } from "../../../src/surfaces/openclaw/tools/tool.ts";
import { storeSession } from "../../store/samples.ts";
import { openPlugin } from "./rig/plugin.ts";

// What the real gateway cannot be made to do on cue: an orchestrator that hangs, a restart in its turn, a repeated id.

const route = { channel: "telegram", to: "42" };
const origin = { role: "orchestrator", depth: 0, route, agentSessionKey: "agent:main:main" } as const;
const prompt = { kind: "plan", plan: "Do it.", id: "p1", audience: "orchestrator" } as const;

async function setUp(pluginConfig = {}) {
  const never = () => new Promise(() => {});
  const run = vi.fn(async () => ({ runId: "r" }));
  const { store, plugin } = await openPlugin(pluginConfig, {
    subagent: { run, waitForRun: never },
    llm: { complete: async () => ({ text: "Hard to say." }) },
  });
  const sent: string[] = [];
  const start = () => {
    const service = new Service(plugin, async (_, { text }) => void sent.push(text));
    service.start();
    let stopping: Promise<void>;
    const stop = () => {
      stopping ??= service.stop();
      return stopping;
    };
    onTestFinished(stop);
    return stop;
  };
  const hears = (pattern: RegExp) => expect.poll(() => sent.join("\n")).toMatch(pattern);
  return { store, plugin, run, sent, start, hears };
}

test("the person gets a plan and a branch that the orchestrator sits on", async () => {
  const { store, start, hears } = await setUp({ reviewTimeoutSec: 0.05 });
  start();
  store.journal.append(storeSession(store, { name: "job", origin, prompt }).id, { type: "prompt", prompt });
  await hears(/ran out of time.*Do it\./s);
  const decision = { type: "worktree", urgent: true, delegate: "Review it.", blocks: [line("One file changed")] };
  store.journal.append(storeSession(store, { name: "other", origin }).id, decision);
  await hears(/ran out of time\W+One file changed/);
});

test("a review that a restart cut short goes to the person, and is not run again", async () => {
  const { store, run, start, hears } = await setUp();
  const stop = start();
  store.journal.append(storeSession(store, { name: "job", origin, prompt }).id, { type: "prompt", prompt });
  await expect.poll(() => run).toHaveBeenCalled();
  await stop();
  start();
  await hears(/the gateway restarted.*Do it\./s);
  expect(run).toHaveBeenCalledTimes(1);
});

test("a second gateway on the same store stands by, then takes over", async () => {
  const { store, sent, start, hears } = await setUp();
  const { id } = storeSession(store, { name: "job", origin: { role: "person", depth: 0, route } });
  const stopFirst = start();
  start();
  store.journal.append(id, { type: "ended", reason: "first" });
  await hears(/first/);
  await stopFirst();
  store.journal.append(id, { type: "ended", reason: "second" });
  await hears(/second/);
  expect(sent).toHaveLength(2);
});

test("a chat is told once of a stop: by the reply if it asked, and else by the stream", async () => {
  const { store, plugin, sent, start, hears } = await setUp();
  const stop = async (name, to) => {
    return (await onCommand(plugin, { ...route, to, senderId: "42", commandBody: `/acc stop ${name}` })).text;
  };
  const fields = { state: "suspended", origin: { role: "person", depth: 0, route } };
  const { id } = storeSession(store, { name: "here", ...fields });
  storeSession(store, { name: "there", ...fields });
  start();
  expect(await stop("here", "42")).toMatch(/here is stopped/);
  await stop("there", "43");
  await hears(/there ended/);
  expect(sent.join()).not.toMatch(/here is stopped|\bhere ended/);

  expect(await stop("here", "42")).toMatch(/had ended already/);
  store.journal.append(id, { type: "ended", reason: "It died after a resume." });
  await hears(/It died/);

  const unrouted = storeSession(store, { name: "unrouted" });
  await stop("unrouted", "42");
  await expect.poll(() => store.records("chat-cursor").get("journal")).toBe(store.journal.head());
  store.sessions.update(unrouted.id, { origin: fields.origin });
  store.journal.append(unrouted.id, { type: "ended", reason: "It was followed, then killed." });
  await hears(/then killed/);
});

test("a form that OpenClaw's model does not answer is handed back to the watcher", async () => {
  const { store, start } = await setUp();
  start();
  const questions = [{ text: "Which?", options: [{ label: "This" }], multiple: false, freeText: true }];
  const form = { kind: "question", questions, id: "q1", audience: "paneward" } as const;
  const { id } = storeSession(store, { name: "job", prompt: form, unattended: { force: true, ending: null } });
  store.journal.append(id, { type: "prompt", prompt: form });
  await expect.poll(() => store.records("unanswered").get("q1")).toBe(true);
});

test("a tool call that is repeated with its id has one effect, and a turn that no owner started has none", async () => {
  const { store, plugin } = await setUp();
  const { id } = storeSession(store, { name: "job", origin, prompt });
  const respond = toolOf(
    plugin,
    TOOLS.find(({ name }) => name === "agent_respond"),
  );
  const call = async (callId: string, senderIsOwner = true) =>
    (await respond({ senderIsOwner }).execute(callId, { ocaSessionId: id, reject: true })).details;
  expect(await call("c0", false)).toMatchObject({ ok: false, error: { code: "refused" } });
  const first = await call("c1");
  expect(first).toMatchObject({ ok: true, result: { summary: "rejected" } });
  expect(await call("c1")).toEqual(first);
  expect(await call("c2")).toMatchObject({ ok: false });
  expect(store.journal.read({ types: ["settled"] })).toHaveLength(1);
});
