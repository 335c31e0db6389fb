import { execFileSync } from "node:child_process";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ACC } from "../test/rig/programs.ts";
import { acpRow } from "./acp.ts";
import { atEachStoreSize } from "./large-store.ts";
import { median, ms, type Row, spread, timed } from "./row.ts";
import { type Subject, startServer } from "./subject.ts";

const STARTS = 200;
const CALLS = 200;

/** What it costs to ask, through each interface, with one live session among many stored ones. */
export function callRows(subject: Subject): Promise<Row[]> {
  return atEachStoreSize(subject.scene.store, subject.job.stored, async (size) => [
    ...(await shellRows(subject, size)),
    ...(await warmRows(subject, size)),
    await acpRow(subject, size),
  ]);
}

async function shellRows({ scene, job }: Subject, size: string): Promise<Row[]> {
  const commands = { bare: ["-e", "0"], status: [ACC, "status", "-s", job.name], list: [ACC, "list"] };
  const samples = { bare: [], status: [], list: [] };
  for (let run = 0; run < STARTS; run++) {
    for (const [name, args] of Object.entries(commands)) {
      samples[name].push(await timed(() => execFileSync(process.execPath, args, { env: scene.env })));
    }
  }
  return ["status", "list"].map((verb) => {
    const ratio = median(samples[verb]) / median(samples.bare);
    const [measured, baseline] = [
      `${ms(median(samples[verb]))}, ${ratio.toFixed(2)}×`,
      `node -e 0: ${ms(median(samples.bare))}`,
    ];
    return { what: `acc ${verb}`, size, measured, baseline, goal: "≤ 1.5×", met: ratio <= 1.5 };
  });
}

async function warmRows({ scene, job }: Subject, size: string): Promise<Row[]> {
  const input = { session: job.name };
  const server = await startServer(scene);
  const connect = async (...flags: string[]): Promise<Client> => {
    const client = new Client({ name: "bench", version: "1" });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [ACC, "mcp", ...flags], env: scene.env }),
    );
    return client;
  };
  const [mcp, codeMode] = [await connect(), await connect("--code-mode")];
  const use = async (client: Client, name: string, args: object): Promise<string> =>
    JSON.stringify(await client.callTool({ name, arguments: args }));
  const script = `let last; for (let i = 0; i < 20; i++) last = await acc.status(${JSON.stringify(input)}); return last;`;
  const surfaces = {
    HTTP: [
      1,
      async () =>
        (
          await fetch(`${server.url}/v1/status`, {
            method: "POST",
            headers: server.headers,
            body: JSON.stringify(input),
          })
        ).text(),
    ],
    MCP: [1, () => use(mcp, "status", input)],
    script: [20, () => use(codeMode, "exec", { code: script })],
  };
  const rows: Row[] = [];
  for (const [surface, [batch, call]] of Object.entries(surfaces)) {
    const answer = await call();
    if (!answer.includes(job.stored.id)) throw new Error(`${surface} gave no status: ${answer}`);
    const samples: number[] = [];
    for (let done = 0; done < CALLS; done += batch) samples.push((await timed(call)) / batch);
    rows.push({
      what: `warm status, ${surface}`,
      size,
      measured: spread(samples),
      goal: "≤ 5 ms",
      met: median(samples) <= 5,
    });
  }
  server.stop();
  await Promise.all([mcp.close(), codeMode.close()]);
  return rows;
}
