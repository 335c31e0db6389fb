// npm run soak [-- PART… FLAGS]. Prints each failure and a Markdown table; docs/development.md has the method.
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { Worker } from "node:worker_threads";
import { BUILT_IN_HARNESSES, DEFAULT_HARNESS } from "../src/harness/registry.ts";
import { playSession } from "../test/soak/session.ts";
import { stampede } from "../test/soak/stampede.ts";
import { Tally, tableOf } from "../test/soak/tally.ts";

const PARTS = [...BUILT_IN_HARNESSES, "launches"];
const ROUNDS = 8;
const LAUNCHES = 50;
/** With this many, something is broken and more would only repeat it. */
const MOST_FAILURES = 10;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "1" },
    interactions: { type: "string", default: "350" },
    session: { type: "string" },
    jobs: { type: "string", default: "2" },
    contend: { type: "boolean" },
    command: { type: "string" },
  },
});
const [seed, interactions, session, jobs] = ["seed", "interactions", "session", "jobs"].map((flag) => {
  if (values[flag] === undefined) return undefined;
  if (!/^\d+$/.test(values[flag])) throw new Error(`--${flag} takes a whole number.`);
  return Number(values[flag]);
});
const { contend } = values;
const command = values.command && resolve(values.command);
const parts = positionals.length > 0 ? positionals : PARTS;
if (parts.some((part) => !PARTS.includes(part))) throw new Error(`Choose from ${PARTS.join(", ")}.`);
if (command && parts.length > 1) throw new Error("--command needs one harness, such as: claude-code --command PATH");

async function soak(harness: string, tally: Tally): Promise<void> {
  const play = async (number: number): Promise<void> => {
    await playSession({ harness, command, seed, number, rounds: ROUNDS }, tally);
    printNews(`${harness}, session ${number}`, tally);
  };
  if (session !== undefined) return play(session);
  let begun = 0;
  const lane = async (): Promise<void> => {
    while (tally.interactions < interactions && tally.reports.length < MOST_FAILURES) await play(++begun);
  };
  await Promise.all(Array.from({ length: Math.max(1, jobs) }, lane));
}

const printed = new Set<string>();

function printNews(where: string, { reports, interactions }: Tally): void {
  for (const report of new Set(reports).difference(printed)) {
    printed.add(report);
    console.error(`\n${report}\n`);
  }
  console.error(`${where}: ${interactions} interactions and ${reports.length} failures so far`);
}

for (let core = 0; contend && core < availableParallelism(); core++) new Worker("for (;;);", { eval: true });

const tallies = new Map(parts.map((part) => [part, new Tally()]));
for (const [part, tally] of tallies) {
  if (part !== "launches") await soak(part, tally);
  else await stampede(DEFAULT_HARNESS, LAUNCHES, tally).then(() => printNews(part, tally));
}
console.log(`\nSeed ${seed}, ${Math.round(process.uptime())} s\n\n${tableOf(tallies)}`);
process.exit(printed.size > 0 ? 1 : 0);
