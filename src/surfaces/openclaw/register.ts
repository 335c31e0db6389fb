import { join } from "node:path";
import { execa } from "execa";
import type { Host } from "./host.ts";
import { onCommand, onMessage, onStopWord } from "./inbound/listen.ts";
import { SLASH_COMMANDS } from "./inbound/slash-commands.ts";
import { CLI_COMMANDS } from "./manifest.ts";
import { sendThrough } from "./outbound/send.ts";
import { PLUGIN_ID, Plugin } from "./plugin.ts";
import { Service } from "./service.ts";
import { TOOLS } from "./tools/specs.ts";
import { toolOf } from "./tools/tool.ts";

export function register(host: Host): void {
  const plugin = new Plugin(host);

  for (const [name, { description }] of Object.entries(SLASH_COMMANDS)) {
    // The scope is what limits a command to owners; the host's `requireAuth` admits anyone on an allow-list.
    const requiredScopes = ["operator.write"];
    host.registerCommand({
      name,
      description,
      acceptsArgs: true,
      requiredScopes,
      handler: (call) => onCommand(plugin, call),
    });
  }
  host.on("reply_dispatch", ({ ctx }, dispatch) => onMessage(plugin, ctx, dispatch));
  host.on("message_received", (...received) => plugin.inBackground(onStopWord(plugin, ...received)));

  const tools = TOOLS.map((spec) => toolOf(plugin, spec));
  host.registerTool((turn) => tools.map((tool) => tool(turn)), { names: TOOLS.map(({ name }) => name) });

  let service: Service | undefined;
  host.registerService({
    id: PLUGIN_ID,
    start() {
      service = new Service(plugin, sendThrough(host));
      service.start();
    },
    stop: async () => service?.stop(),
  });

  host.registerCli(
    ({ program }) => {
      for (const { name, description } of CLI_COMMANDS) {
        const command = program.command(name).description(description).argument("[words...]");
        command
          .helpOption(false)
          .allowUnknownOption()
          .action(() => runAcc(plugin, name));
      }
    },
    { descriptors: CLI_COMMANDS },
  );
}

/** `openclaw acc …` is `acc …`. The words are taken as typed, before the host has read any as its own. */
async function runAcc(plugin: Plugin, name: string): Promise<void> {
  await plugin.publishSettings();
  const words = process.argv.slice(process.argv.indexOf(name, 2) + 1);
  const acc = join(plugin.host.rootDir, "bin/acc.cjs");
  const { exitCode } = await execa(process.execPath, [acc, ...words], { stdio: "inherit", reject: false });
  process.exitCode = exitCode ?? 1;
}
