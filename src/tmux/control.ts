import { type ChildProcessByStdio, spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import { endProcesses, orphansMarkedBy } from "../system/processes.ts";

const CHANGE = /^%(output|layout-change|window-|unlinked-window-close|client-|session-changed|subscription-)/;
const PARENT_VARIABLE = "PANEWARD_CONTROL_PARENT";

export class ControlClosed extends Error {}

/**
 * The client of a watcher that was killed can wait for ever for its last output to be read. A server that is
 * exiting waits for that client in turn, and meanwhile turns away every new one.
 */
export function endOrphanedClients(): Promise<void> {
  return endProcesses(orphansMarkedBy(PARENT_VARIABLE));
}

interface Call {
  blocks: string[][];
  error: string | null;
  resolve(blocks: string[][]): void;
  reject(error: Error): void;
}

/** A tmux client in control mode: commands without a process each, and word of every change. */
export class Control {
  readonly #client: ChildProcessByStdio<Writable, Readable, null>;
  readonly #onChange: () => void;
  readonly #calls: Call[] = [];
  /** A command line gives any number of blocks, so each is followed by one that prints this. */
  readonly #sentinel = `end-${Math.random()}`;
  #block: { guard: string; lines: string[] } | null = null;
  #partial = "";
  #closed = false;

  /** `onChange` hears of output, resizes, clients and the end of the connection. */
  constructor(socket: string, target: string, onChange: () => void) {
    this.#onChange = onChange;
    // -N: attaching must not start a server where there is none.
    this.#client = spawn("tmux", ["-u", "-N", "-S", socket, "-C", "attach", "-E", "-f", "ignore-size", "-t", target], {
      stdio: ["pipe", "pipe", "ignore"],
      env: { PATH: process.env.PATH, [PARENT_VARIABLE]: String(process.pid) },
    });
    // tmux may run what it reads before it has attached, and a command that needs the client then fails.
    this.#client.stdin.on("error", () => {}).cork();
    this.#client.stdout.setEncoding("utf8").on("data", (chunk: string) => this.#receive(chunk));
    // The server holds the client's pipes, so `close` alone could wait on it.
    this.#client.on("error", (error) => this.#end(error)).on("exit", () => this.#end());
  }

  get closed(): boolean {
    return this.#closed;
  }

  /** Runs one line of commands, with no pane output between them, and gives the lines that each printed. */
  run(commands: string): Promise<string[][]> {
    return new Promise((resolve, reject) => {
      if (this.#closed) return reject(new ControlClosed("The connection to tmux is closed."));
      this.#calls.push({ blocks: [], error: null, resolve, reject });
      this.#client.stdin.write(`${commands}\ndisplay -p ${this.#sentinel}\n`);
    });
  }

  close(): void {
    this.#client.stdin.end();
  }

  #receive(chunk: string): void {
    const lines = (this.#partial + chunk).split("\n");
    this.#partial = lines.pop() ?? "";
    let changed = false;
    for (const line of lines) {
      if (this.#block) this.#continueBlock(this.#block, line);
      else if (line.startsWith("%begin ")) this.#block = { guard: line.slice("%begin ".length), lines: [] };
      else {
        if (line.startsWith("%session-changed")) this.#client.stdin.uncork();
        changed ||= CHANGE.test(line);
      }
    }
    if (changed) this.#onChange();
  }

  #continueBlock({ guard, lines }: { guard: string; lines: string[] }, line: string): void {
    const failed = line === `%error ${guard}`;
    if (!failed && line !== `%end ${guard}`) return void lines.push(line);
    this.#block = null;
    const call = this.#calls[0];
    // The guard ends in 1 for a command that this client sent, and in 0 for its `attach` or a hook.
    if (!call || !guard.endsWith(" 1")) return;
    if (failed) call.error = lines.join("\n");
    else if (lines[0] !== this.#sentinel) call.blocks.push(lines);
    else {
      this.#calls.shift();
      if (call.error === null) call.resolve(call.blocks);
      else call.reject(new Error(`tmux: ${call.error}`));
    }
  }

  #end(error: Error = new ControlClosed("The connection to tmux is closed.")): void {
    this.#closed = true;
    this.#client.stdout.destroy();
    this.#client.stdin.destroy();
    for (const call of this.#calls.splice(0)) call.reject(error);
    this.#onChange();
  }
}
