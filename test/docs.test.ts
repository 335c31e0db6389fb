import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commandsPage } from "../scripts/docs/commands.ts";
import { settingsPage } from "../scripts/docs/settings.ts";

test.each([
  ["commands.md", commandsPage],
  ["settings.md", settingsPage],
])("docs/%s is current (npm run docs writes it)", async (name, write) => {
  expect(readFileSync(join(import.meta.dirname, "../docs", name), "utf8")).toBe(await write());
});
