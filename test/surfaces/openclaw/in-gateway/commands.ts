import { expect, test } from "vitest";
import { storeSession } from "../../../store/samples.ts";
import type { Gateway } from "../rig/gateway.ts";

export function commands(gateway: Gateway) {
  const { scene } = gateway;

  test("help lists the catalog's verbs and the chat's own, and a slip gets a suggestion", async () => {
    const chat = gateway.chat();
    await chat.say("/acc").hears("detach");
    expect(chat.transcript).toContain("launch");
    expect(chat.transcript).not.toContain("rehearse");
    await chat.say("/auto-claude-code lanch it").hears(/Did you mean.*launch/);
  });

  test("chat, the shell and `openclaw acc` see the same sessions and settings", async () => {
    storeSession(scene.store, { name: "from-elsewhere" });
    await gateway.chat().say("/agent_sessions").hears("from-elsewhere");
    await expect(gateway.cli("acc", "status", "-s", "from-elsewher")).rejects.toMatchObject({
      exitCode: 3,
      stderr: expect.stringMatching(/Did you mean.*from-elsewhere/),
    });
    expect(scene.store.records("settings").get("plugin")).toEqual({
      defaultWorkdir: scene.cwd,
      defaultWorktreeStrategy: "off",
      fallbackChannel: expect.any(String),
    });
  });

  test("the web chat runs commands and gets a followed session's updates", async () => {
    const session = storeSession(scene.store, { name: "on-the-web" });
    const sessionKey = "agent:main:web";
    const call = (method, params) =>
      gateway.cli("gateway", "call", method, "--json", "--params", JSON.stringify(params));
    await call("chat.send", { sessionKey, message: "/acc follow on-the-web", idempotencyKey: "follow" });
    await scene.until("the route", () => scene.store.sessions.get(session.id).origin.route);
    scene.store.journal.append(session.id, { type: "finished", outcome: "completed", result: "" });
    await expect.poll(async () => (await call("chat.history", { sessionKey })).stdout).toContain("on-the-web finished");
  });
}
