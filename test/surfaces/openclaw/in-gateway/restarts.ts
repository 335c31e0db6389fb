import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { held, plan, say } from "../../../rig/index.ts";
import { OTHER_OWNER } from "../rig/chat.ts";
import type { Gateway } from "../rig/gateway.ts";

export function restarts(gateway: Gateway) {
  const { scene, registry, bot } = gateway;
  const { model } = scene;

  async function publish(version: string) {
    const file = join(gateway.packageDir, "package.json");
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), version }));
    await registry.publish(gateway.packageDir);
  }

  test("workers outlive a restart and an update; what they did arrives once, and old buttons work", async () => {
    const [busy, waiting, operator] = [gateway.chat(), gateway.chat(), gateway.chat(OTHER_OWNER)];
    const turn = held(say("Said in the dark."));
    model.on("Work through it", turn);
    model.on("Wait for me", plan("1. Wait"), say("Carried on."));
    busy.say("/acc launch --name busy Work through it");
    const offer = await waiting.say("/acc launch --name patient Wait for me").offered("Approve");
    await model.reached(turn);
    await busy.hears("busy is running");
    const panes = () => ["busy", "patient"].map((name) => scene.session(name).stored.pane?.pid);
    const before = panes();
    await publish("9.0.0");
    await operator.say("/acc update").hears("not installed from a registry");

    await gateway.stop();
    turn.release();
    await scene.session("busy").finished("Said in the dark.");
    await gateway.cli("plugins", "install", "npm:paneward", "--force", "--accept-capabilities");
    await publish("9.1.0");
    scene.store.records("chat-chores").delete("daily");
    await gateway.start();
    await busy.hears("busy finished");

    const update = await operator.offered("Update now");
    expect(update.text).toContain("paneward 9.1.0 is out; you have 9.0.0");
    const installed = await operator.press(update, "Update now").offered("Restart gateway");
    expect(installed.text).toContain("paneward 9.1.0 is installed");
    const seen = bot.calls.length;
    await operator.press(installed, "Restart gateway").hears("The gateway restarts");
    await bot.until("the restart", () => bot.calls.includes("deleteWebhook", seen));

    await waiting.press(offer, "Approve").hears("patient finished");
    await busy.say("Still there?").hears("Done.");
    expect(panes()).toEqual(before);
    expect(busy.transcript.match(/Said in the dark/g)).toHaveLength(1);
    expect(waiting.transcript.match(/has a plan to review/g)).toHaveLength(1);
    expect(operator.transcript.match(/is out|is installed/g)).toEqual(["is out", "is installed"]);
  });
}
