// npm run soak [-- PART… FLAGS]. Prints each failure and a Markdown table; docs/development.md has the method.
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { Worker } from "node:worker_threads";
import { Argument, Command, InvalidArgumentError } from "commander";
import { BUILT_IN_HARNESSES, DEFAULT_HARNESS } from "../src/harness/registry.ts";
import { playSession } from "../test/soak/session.ts";
import { stampede } from "../test/soak/stampede.ts";
import { Tally, tableOf } from "../test/soak/tally.ts";

const PARTS = [...BUILT_IN_HARNESSES, "launches"];
const ROUNDS = 8;
const LAUNCHES = 50;
/** With this many, something is broken and more would only repeat it. */
const MOST_FAILURES = 10;

function count(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}

const program = new Command("npm run soak --")
  .addArgument(new Argument("[parts...]", "what to run; by default all").choices(PARTS))
  .option("--seed <n>", "decides every choice", count, 1)
  .option("--interactions <n>", "at least this many for each harness", count, 350)
  .option("--session <n>", "play only this session of the seed", count)
  .option("--jobs <n>", "sessions at a time", count, 2)
  .option("--contend", "keep every core busy meanwhile")
  .option("--command <path>", "another executable for the one harness named", (path) => resolve(path))
  .parse();
const { seed, interactions, session, jobs, contend, command } = program.opts();
const parts = program.args.length > 0 ? program.args : PARTS;
if (command && parts.length > 1) program.error("--command needs one harness, such as: claude-code --command PATH");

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
