import * as z from "zod/mini";
import { settingsSchema } from "../../src/core/settings/index.ts";
import { code, page, table } from "./page.ts";

type Schema = z.core.JSONSchema.JSONSchema;

const INTRODUCTION = `Settings come from three places. A later one wins over an earlier one.

1. The defaults below.
2. The config file: \`~/.config/paneward/config.json\` on Linux, \`~/Library/Preferences/paneward/config.json\` on macOS,
   or the file that \`PANEWARD_CONFIG\` names.
3. \`plugins.entries.paneward.config\` in OpenClaw's configuration. The gateway shares it with the shell.

The file is plain JSON in UTF-8, with no comments. A key that is not known is an error that names it.

\`\`\`json
{
  "defaultWorkdir": "~/code/shop",
  "planApproval": "ask",
  "harnesses": { "codex": { "reasoningEffort": "high" } }
}
\`\`\`

Sessions, events and tokens are kept in the state folder: \`~/.local/share/paneward\` on Linux,
\`~/Library/Application Support/paneward\` on macOS, or the folder that \`PANEWARD_STATE_DIR\` names.`;

export function settingsPage(): string {
  const rows = rowsOf(z.toJSONSchema(settingsSchema, { io: "input" }), "");
  return page("Settings", INTRODUCTION, "## Every setting", table(["Key", "Value", "Default", "Meaning"], rows));
}

/** A row for each described key, at any depth. */
function rowsOf(schema: Schema, prefix: string): string[][] {
  const { properties = {}, additionalProperties, items } = schema;
  const own = Object.entries(properties as Record<string, Schema>).flatMap(([name, field]) => {
    const key = prefix ? `${prefix}.${name}` : name;
    const fallback = JSON.stringify(field.default) ?? "";
    const row = [
      code(key),
      typeOf(field),
      /^(\{\}|\[\]|)$/.test(fallback) ? "" : code(fallback),
      field.description ?? "",
    ];
    return [row, ...rowsOf(field, key)];
  });
  const within = (inner: unknown, key: string): string[][] =>
    typeof inner === "object" ? rowsOf(inner as Schema, key) : [];
  return [...own, ...within(additionalProperties, `${prefix}.NAME`), ...within(items, `${prefix}[]`)];
}

function typeOf({ type, enum: choices, anyOf, items, additionalProperties, const: only }: Schema): string {
  if (choices ?? only !== undefined) return (choices ?? [only]).map((choice) => code(String(choice))).join(", ");
  if (anyOf) return anyOf.map(typeOf).join(" or ");
  if (type === "array") return `list of ${typeOf(items as Schema)}`;
  return typeof additionalProperties === "object" ? `${typeOf(additionalProperties)} by name` : String(type);
}
