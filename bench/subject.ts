import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { say } from "../src/rehearsal/steps.ts";
import { ACC } from "../test/rig/programs.ts";
import type { Scene } from "../test/rig/scene.ts";
import type { SessionHandle } from "../test/rig/session.ts";
import { Timeline } from "./timeline.ts";

let marks = 0;

/** A word that has not been used before. */
export const newMark = (): string => `mark${++marks}z`;

/** A usual message, and ten times that. */
export const TEXT_SIZES = { "200 B": 200, "2 kB": 2000 };

export const padded = (mark: string, size: string): string => `${mark} ${"word ".repeat(TEXT_SIZES[size] / 5)}`.trim();

/** A real harness that has had one turn. */
export interface Subject {
  scene: Scene;
  job: SessionHandle;
  /** The files that its reply was written to. */
  logs: string[];
  reply: string;
}

export async function launchSubject(scene: Scene): Promise<Subject> {
  const [cue, reply] = [newMark(), newMark()];
  scene.model.on(cue, say(reply));
  const job = await scene.launch(cue, "--permission-mode", "default");
  await job.finished(reply);
  const logs = readdirSync(scene.home.dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.(jsonl|db-wal)$/.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => readFileSync(path).includes(reply));
  return { scene, job, logs, reply };
}

/** Runs a Node program until the scene closes, and records what it prints. */
export function observe(scene: Scene, ...args: string[]): Timeline & { pid: number; stop(): void } {
  const child = spawn(process.execPath, args, { cwd: scene.cwd, env: scene.env, stdio: ["ignore", "pipe", "ignore"] });
  return Object.assign(Timeline.of(child.stdout), { pid: child.pid, stop: () => void child.kill() });
}

export function observeBaseline({ scene, job, logs }: Subject): ReturnType<typeof observe> {
  const { socket, id } = job.stored.pane;
  return observe(scene, join(import.meta.dirname, "baseline.ts"), socket, id, ...logs);
}

export async function startServer(scene: Scene): Promise<{ url: string; headers: object; stop(): void }> {
  const server = observe(scene, ACC, "serve", "--port", "0");
  const { text } = await server.first(["HTTP server started"]);
  const { port, tokenFile } = JSON.parse(/\{.*\}/.exec(text)[0]);
  const headers = { Authorization: `Bearer ${readFileSync(tokenFile, "utf8").trim()}` };
  return { url: `http://127.0.0.1:${port}`, headers, stop: server.stop };
}
