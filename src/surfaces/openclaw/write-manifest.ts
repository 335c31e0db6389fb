import { writeFileSync } from "node:fs";
import { execa } from "execa";
import { manifest } from "./manifest.ts";

const file = `${import.meta.dirname}/../../../openclaw.plugin.json`;
writeFileSync(file, JSON.stringify(manifest(), null, 2));
await execa({ preferLocal: true })`biome format --write ${file}`;
