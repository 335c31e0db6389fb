import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadSettings } from "../../../../src/operations/settings.ts";
import { keyOf } from "../../../../src/surfaces/openclaw/inbound/sender.ts";
import { held, plan, say } from "../../../rig/index.ts";
import type { Sent } from "../rig/bot-api.ts";
import { type Chat, OTHER_OWNER } from "../rig/chat.ts";
import type { Gateway } from "../rig/gateway.ts";

export function restarts(gateway: Gateway) {
  const { scene, registry, bot } = gateway;
  const { model } = scene;

  async function publish(version: string) {
    const file = join(gateway.packageDir, "package.json");
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), version }));
    await registry.publish(gateway.packageDir);
  }

  // The tests below are one story, since each start of the gateway costs many seconds.
  let busy: Chat;
  let waiting: Chat;
  let operator: Chat;
  let offer: Sent;
  const panes = () => ["busy", "patient"].map((name) => scene.session(name).stored.pane?.pid);
  let firstPanes: unknown;

  test("a plugin from a tarball does not update itself", async () => {
    operator = gateway.chat(OTHER_OWNER);
    await publish("9.0.0");
    await operator.say("/acc update").hears("not installed from a registry");
  });

  test("the gateway is killed in a turn and a command, and the chat hears of both afterwards", async () => {
    [busy, waiting] = [gateway.chat(), gateway.chat()];
    const turn = held(say("Said in the dark."));
    model.on("Work through it", turn);
    model.on("Sent in the dark", say("Read by day."));
    model.on("Wait for me", plan("1. Wait"), say("Carried on."));
    busy.say("/acc launch --name busy Work through it");
    offer = await waiting.say("/acc launch --name patient Wait for me").offered("Approve");
    await model.reached(turn);
    await busy.hears("busy is running");
    firstPanes = panes();

    const inHand = scene.store.records("chat-in-hand");
    const key = keyOf({ id: String(busy.id), route: busy.route });
    inHand.delete(key);
    busy.say("/acc wait busy");
    await scene.until("the command", () => inHand.get(key));
    await gateway.stop("SIGKILL");
    waiting.say("/acc send -s busy Sent in the dark");
    turn.release();
    await scene.session("busy").finished("Said in the dark.");
    // For the next test: from now on the plugin is one from a registry, and its daily check is due.
    await gateway.cli("plugins", "install", "npm:paneward", "--force", "--accept-capabilities");
    await publish("9.1.0");
    scene.store.records("chat-chores").delete("daily");
    await gateway.start();
    await busy.hears("busy finished");
    await busy.hears("The gateway went down over this message");
    await busy.hears("Read by day.");
  });

  test("a newer release is offered, and installing it and restarting each take a press", async () => {
    const update = await operator.offered("Update now");
    expect(update.text).toContain("paneward 9.1.0 is out; you have 9.0.0");
    const installed = await operator.press(update, "Update now").offered("Restart gateway");
    expect(installed.text).toContain("paneward 9.1.0 is installed");
    const starts = () => gateway.log.split("http server listening").length;
    const before = starts();
    await operator.press(installed, "Restart gateway").hears("The gateway restarts");
    await bot.until("the restart", () => starts() > before);
  });

  test("the same workers still run, old buttons and sticky chat work, and nothing was said twice", async () => {
    await waiting.press(offer, "Approve").hears("patient finished");
    await busy.say("Still there?").hears("Done.");
    expect(panes()).toEqual(firstPanes);
    const said = scene.session("busy").events("user");
    expect(said.map(({ text }) => text)).toEqual(["Work through it", "Sent in the dark", "Still there?"]);
    expect(busy.transcript.match(/Said in the dark/g)).toHaveLength(1);
    expect(waiting.transcript.match(/has a plan to review/g)).toHaveLength(1);
    expect(operator.transcript.match(/is out|is installed/g)).toEqual(["is out", "is installed"]);
  });

  test("once the plugin is uninstalled, the shell no longer goes by its config", async () => {
    const workdir = () => loadSettings(scene.store, scene.env).defaultWorkdir;
    expect(workdir()).toBe(scene.cwd);
    await gateway.cli("plugins", "uninstall", "paneward", "--force");
    expect(workdir()).toBeUndefined();
  });
}
