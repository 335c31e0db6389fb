import { expect, test } from "vitest";
import { ACC, say } from "../../../rig/index.ts";
import type { Gateway } from "../rig/gateway.ts";

export function callbacks(gateway: Gateway) {
  const { scene } = gateway;
  const accWith = (token: string, ...args: string[]) =>
    scene.exec(process.execPath, [ACC, ...args], { env: { ...scene.env, OPENCLAW_API_KEY: token } });

  test("/hooks/agent takes a callback and wakes the agent with the result, but not with a wrong token", async () => {
    const url = `${gateway.url}/hooks/agent`;
    const job = scene.session("called-back");
    const outcomes = async () => (await job.status()).callbacks.map(({ status, error }) => error ?? status);
    scene.model.on("count the widgets", say("There are 17 widgets."));

    await accWith(gateway.hookToken, "launch", "--name", job.name, "--callback", url, "count the widgets");
    const request = await gateway.orchestrator.heard("Task completed: called-back");
    expect(request.userTexts.join()).toContain("There are 17 widgets.");
    await expect.poll(outcomes).toEqual(["sent"]);

    await accWith("made-up-and-wrong", "callback", "-s", job.name, url);
    await expect.poll(outcomes).toEqual(["sent", expect.stringContaining("HTTP 401")]);
    await job.acc("stop");
  });
}
