// Writes the reference pages, which are made from the catalog and the settings schema.
import { writeFileSync } from "node:fs";
import { commandsPage } from "./docs/commands.ts";
import { settingsPage } from "./docs/settings.ts";

writeFileSync(new URL("../docs/commands.md", import.meta.url), await commandsPage());
writeFileSync(new URL("../docs/settings.md", import.meta.url), settingsPage());
