import { spawn } from "node:child_process";
import { Readable, Writable } from "node:stream";
import { client, ndJsonStream, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";
import { ACC } from "../test/rig/programs.ts";
import { median, type Row, spread, timed } from "./row.ts";
import type { Subject } from "./subject.ts";

const CALLS = 200;

/** The protocol has no `status`. `session/resume` is nearest: it finds a session and reads its state. */
export async function acpRow({ scene, job }: Subject, size: string): Promise<Row> {
  const server = spawn(process.execPath, [ACC, "acp"], { env: scene.env, stdio: ["pipe", "pipe", "inherit"] });
  const { agent } = client().connect(ndJsonStream(Writable.toWeb(server.stdin), Readable.toWeb(server.stdout)));
  await agent.request("initialize", { protocolVersion: PROTOCOL_VERSION });
  const call = () => agent.request("session/resume", { sessionId: job.name, cwd: scene.cwd });
  await call();
  const samples: number[] = [];
  while (samples.length < CALLS) samples.push(await timed(call));
  server.stdin.end();
  return {
    what: "warm session/resume, ACP",
    size,
    measured: spread(samples),
    goal: "≤ 5 ms",
    met: median(samples) <= 5,
  };
}
