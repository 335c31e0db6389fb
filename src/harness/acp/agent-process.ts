import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import {
  type ClientApp,
  type ClientConnection,
  type ClientContext,
  MessageTooLargeError,
  ndJsonStream,
} from "@agentclientprotocol/sdk";
import type { Environment } from "../../core/session.ts";

const KEPT_CHARACTERS = 8000;
const LAST_LINES = 10;
const LEAVING_MS = 2000;

/** A running agent, with the protocol on its standard input and output. */
export class AgentProcess {
  readonly peer: ClientContext;
  /** Resolves with how it ended, in words that follow its name. */
  readonly ended: Promise<string>;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #connection: ClientConnection;
  #errors = "";

  constructor(app: ClientApp, [file = "", ...args]: string[], options: { cwd: string; env?: Environment }) {
    // In a session of its own, neither it nor its commands can open the pane's terminal.
    const child = spawn(file, args, { cwd: options.cwd, env: options.env, detached: true });
    this.#child = child;
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.#errors = (this.#errors + text).slice(-KEPT_CHARACTERS);
    });
    this.ended = new Promise((resolve) => {
      child.on("error", (error) => resolve(`could not be started (${error.message})`));
      child.on("exit", (code, signal) => {
        const end = (): void =>
          resolve(this.#hangUp ?? (signal ? `was killed by ${signal}` : `exited with code ${code}`));
        // Its last words may still be on their way, but a child of its own may also keep the pipe open.
        child.on("close", end);
        setTimeout(end, LEAVING_MS).unref();
      });
    });
    const output = Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>;
    const connection = app.connect(ndJsonStream(Writable.toWeb(child.stdin), output));
    this.#connection = connection;
    this.peer = connection.agent;
    // Without its connection it is of no use, and would look idle for ever.
    connection.closed.finally(() => this.stop());
  }

  get connected(): boolean {
    return !this.#connection.signal.aborted;
  }

  /** Why the connection was closed from this side, if that is what ended it. */
  get #hangUp(): string | undefined {
    const { reason } = this.#connection.signal;
    return reason instanceof MessageTooLargeError ? `sent a message that is too large (${reason.message})` : undefined;
  }

  /** The end of its standard error. */
  get lastLines(): string {
    const lines = stripVTControlCharacters(this.#errors).split("\n");
    return lines
      .filter((line) => line.trim())
      .slice(-LAST_LINES)
      .join("\n");
  }

  /** The end of its input asks it to leave. */
  async stop(): Promise<void> {
    const { pid, stdin } = this.#child;
    stdin.end();
    const left = await Promise.race([this.ended, sleep(LEAVING_MS, undefined, { ref: false })]);
    if (!left && pid && this.#child.exitCode === null && !this.#child.signalCode) process.kill(-pid, "SIGKILL");
  }
}
