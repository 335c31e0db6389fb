import { execa } from "execa";
import { type Block, line } from "../../core/document.ts";
import { PanewardError } from "../../core/errors.ts";
import { maskText } from "../../core/secrets.ts";
import type { Route } from "../../core/session.ts";
import { clippedCode } from "../../render/clip.ts";
import type { Records } from "../../store/records.ts";
import { postNotice } from "./outbound/notices.ts";
import { PLUGIN_ID, type Plugin } from "./plugin.ts";

const TIMEOUT_MS = 600_000;

interface Installing {
  from: string;
  route: Route;
}

function installs(plugin: Plugin): Records<Installing> {
  return plugin.store.records("chat-update");
}

/** Runs one of OpenClaw's own commands, detached: it may replace this plugin or its process. */
async function openclaw(plugin: Plugin, ...args: string[]): Promise<string> {
  const [program = "", ...script] = plugin.hostCommand;
  const options = { reject: false, stdin: "ignore", detached: true, cleanup: false, timeout: TIMEOUT_MS } as const;
  const { failed, stdout, stderr } = await execa(program, [...script, ...args], options);
  if (failed) throw new PanewardError("failed", `openclaw ${args.join(" ")} failed.`, maskText(stderr || stdout));
  return stdout;
}

async function isFromRegistry(plugin: Plugin): Promise<boolean> {
  const { install } = JSON.parse(await openclaw(plugin, "plugins", "inspect", PLUGIN_ID, "--json"));
  // A local tarball is recorded as an npm install too.
  return install?.source === "clawhub" || (install?.source === "npm" && !install.sourcePath);
}

/** Asks the registry that the plugin came from, through OpenClaw, and offers each newer release once. */
export async function offerUpdate(plugin: Plugin): Promise<void> {
  if (!plugin.settings.autoUpdate || !(await isFromRegistry(plugin))) return;
  const plan = await openclaw(plugin, "plugins", "update", PLUGIN_ID, "--dry-run");
  const version = /Would update \S+ \S+ -> ([\w.+-]*\w)/.exec(plan)?.[1];
  if (!version) return;
  const blocks = [
    line(`paneward ${version} is out; you have ${plugin.host.version}. Running sessions carry on through an update.`),
    button("Update now", "update"),
  ];
  postNotice(plugin.store, `update-offer:${version}`, { blocks });
}

/** Returns at once, since OpenClaw waits for the plugin's commands to end before it replaces the plugin. */
export function beginUpdate(plugin: Plugin, route: Route): void {
  refuseIfOff(plugin);
  const from = plugin.host.version;
  const install = async (): Promise<void> => {
    if (!(await isFromRegistry(plugin))) {
      throw new PanewardError("refused", "paneward was not installed from a registry.", "Update it at its source.");
    }
    installs(plugin).set("pending", { from, route });
    const outcome = await openclaw(plugin, "plugins", "update", PLUGIN_ID);
    const version = /Updated \S+ \S+ -> ([\w.+-]*\w)/.exec(outcome)?.[1];
    if (!version) throw new PanewardError("refused", "OpenClaw installed nothing.", maskText(outcome));
    announceUpdate(plugin, version);
  };
  reportFailure(plugin, route, () => plugin.store.locks.holding("update", install));
}

/** Whichever gets there first tells of the install: the plugin that ran it, or the one that replaced it. */
export function announceUpdate(plugin: Plugin, version: string): void {
  const pending = installs(plugin).get("pending");
  if (!pending || pending.from === version) return;
  installs(plugin).delete("pending");
  const blocks = [line(`paneward ${version} is installed.`, "good"), button("Restart gateway", "restart-gateway")];
  postNotice(plugin.store, `update-done:${version}`, { blocks, route: pending.route });
}

export function beginRestart(plugin: Plugin, route: Route): void {
  refuseIfOff(plugin);
  // With --safe the gateway restarts itself once its turns have ended, whatever supervises it.
  reportFailure(plugin, route, () => openclaw(plugin, "gateway", "restart", "--safe"));
}

function reportFailure(plugin: Plugin, route: Route, work: () => Promise<unknown>): void {
  plugin.inBackground(
    work().catch(({ message, hint }: PanewardError) => {
      const blocks = [line(message, "bad"), ...(hint ? clippedCode(hint) : [])];
      postNotice(plugin.store, crypto.randomUUID(), { blocks, route });
    }),
  );
}

function refuseIfOff(plugin: Plugin): void {
  if (plugin.settings.autoUpdate) return;
  throw new PanewardError("refused", "autoUpdate is off.", `In a shell, run: openclaw plugins update ${PLUGIN_ID}`);
}

function button(label: string, verb: string): Block {
  return { kind: "actions", actions: [{ label, operation: verb, input: {}, typed: verb }] };
}
