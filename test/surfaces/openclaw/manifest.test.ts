import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { manifest } from "../../../src/surfaces/openclaw/manifest.ts";
import { ROOT } from "../../rig/programs.ts";

test("openclaw.plugin.json is current (npm run manifest writes it)", () => {
  expect(JSON.parse(readFileSync(join(ROOT, "openclaw.plugin.json"), "utf8"))).toEqual(manifest());
});

test("the manifest has no defaults for the host to put in the place of the config file's values", () => {
  expect(JSON.stringify(manifest())).not.toContain('"default":');
});
