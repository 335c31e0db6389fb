// npm run bench [-- PART…]. Prints a Markdown table; docs/performance.md has the method.
import { availableParallelism, cpus, totalmem } from "node:os";
import { BUILT_IN_HARNESSES, DEFAULT_HARNESS } from "../src/harness/registry.ts";
import { Scene } from "../test/rig/scene.ts";
import { callRows } from "./calls.ts";
import { crowdRows } from "./crowd.ts";
import { idleRows } from "./idle.ts";
import { latencyRows } from "./latency.ts";
import { launchRows } from "./launch.ts";
import type { Row } from "./row.ts";
import { launchSubject, type Subject } from "./subject.ts";

const words = process.argv.slice(2);
const named = BUILT_IN_HARNESSES.filter((harness) => words.includes(harness));
const harnesses = named.length > 0 ? named : BUILT_IN_HARNESSES;

async function inScenes(wanted: string[], measure: (scenes: Scene[]) => Promise<Row[]>): Promise<Row[]> {
  const scenes = await Promise.all(wanted.map((harness) => new Scene({ harness }).open()));
  try {
    return await measure(scenes);
  } finally {
    await Promise.all(scenes.map((scene) => scene.close()));
  }
}

async function oneByOne(wanted: string[], measure: (subject: Subject) => Promise<Row[]>): Promise<Row[]> {
  const rows: Row[] = [];
  for (const harness of wanted) {
    rows.push(...(await inScenes([harness], async ([scene]) => measure(await launchSubject(scene)))));
  }
  return rows;
}

const PARTS: Record<string, () => Promise<Row[]>> = {
  latency: () => oneByOne(harnesses, latencyRows),
  launch: () => oneByOne(harnesses, launchRows),
  idle: () => inScenes(harnesses, async (scenes) => idleRows(await Promise.all(scenes.map(launchSubject)))),
  calls: () => oneByOne([DEFAULT_HARNESS], callRows),
  crowd: () => inScenes([DEFAULT_HARNESS], ([scene]) => crowdRows(scene)),
  chat: async () => (await import("./chat.ts")).default(),
  worktrees: async () => (await import("./worktrees.ts")).default(),
};

const parts = words.filter((word) => !named.includes(word));
const unknown = parts.find((part) => !(part in PARTS));
if (unknown)
  throw new Error(
    `There is no part ${unknown}. Choose from ${[...Object.keys(PARTS), ...BUILT_IN_HARNESSES].join(", ")}.`,
  );

console.log(
  `${availableParallelism()} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.versions.node}\n`,
);
console.log("| What | Size | Measured | Baseline | Goal | Met |\n|---|---|---|---|---|---|");
for (const part of parts.length > 0 ? parts : Object.keys(PARTS)) {
  for (const { what, size, measured, baseline = "", goal, met } of await PARTS[part]()) {
    console.log(`| ${[what, size, measured, baseline, goal, met ? "yes" : "**no**"].join(" | ")} |`);
  }
}
process.exit();
