import * as z from "zod/mini";
import { settingsSchema } from "../../core/settings/index.ts";
import { SLASH_COMMANDS } from "./inbound/slash-commands.ts";
import { PLUGIN_ID } from "./plugin.ts";
import { TOOLS } from "./tools/specs.ts";

export const CLI_COMMANDS = [
  { name: "acc", description: "Run and answer coding agents in tmux panes", hasSubcommands: true },
  { name: "auto-claude-code", description: "The same as acc", hasSubcommands: true },
];

/** What `openclaw.plugin.json` holds. `npm run manifest` writes it. */
export function manifest(): object {
  const tools = TOOLS.map(({ name }) => name);
  return {
    id: PLUGIN_ID,
    name: "paneward",
    description: "Run Claude Code, Codex, OpenCode and ACP agents in tmux, and drive them from chat.",
    categories: ["developer-tools"],
    activation: { onStartup: true },
    skills: ["./skills"],
    cliCommands: CLI_COMMANDS,
    commandAliases: Object.keys(SLASH_COMMANDS).map((name) => ({ name, kind: "runtime-slash", cliCommand: "acc" })),
    contracts: { tools },
    // A tool with no profile is hidden under the host's default one.
    toolMetadata: Object.fromEntries(tools.map((name) => [name, { profiles: ["coding", "messaging"] }])),
    configSchema: configSchema(),
  };
}

function configSchema(): object {
  const { $schema: _, ...schema } = z.toJSONSchema(settingsSchema, {
    io: "input",
    target: "draft-7",
    // The host would fill defaults into the plugin's config, where they would override the config file.
    override({ jsonSchema }) {
      if (typeof jsonSchema.default !== "object" && jsonSchema.default !== undefined) {
        jsonSchema.description = `${jsonSchema.description ?? ""} Default: ${jsonSchema.default}.`.trim();
      }
      delete jsonSchema.default;
    },
  });
  return schema;
}
