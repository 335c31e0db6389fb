import { setImmediate as nextTurn } from "node:timers/promises";
import { createContext, Script } from "node:vm";
import type { QuickJSContext, QuickJSHandle } from "quickjs-emscripten";
import { type ErrorCode, type ErrorReport, PanewardError, reportError } from "../../core/errors.ts";
import { MAX_CALLS_AT_ONCE, MAX_COMPUTE_SECONDS, MAX_MEMORY_MB } from "./limits.ts";
import { PRELUDE } from "./prelude.ts";

/** Node has this global, but its types come only with the DOM's. */
declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => never };

const WASM_PAGES_PER_MB = 16;
/** What the QuickJS build asks for at its start. */
const INITIAL_MEMORY_MB = 16;
const MAX_STACK_BYTES = 256 * 1024;
const CODES: ErrorCode[] = ["usage", "not_found", "refused", "timed_out"];

/** All that a script can reach. Only JSON crosses. */
export interface Bridge {
  names: string[];
  args: string[];
  call(name: string, input: unknown): Promise<unknown>;
  log(text: string): void;
}

type Outgoing =
  | { kind: "call"; id: number; name: string; input: unknown }
  | { kind: "log"; text: string }
  | { kind: "return"; value: unknown }
  | { kind: "throw"; error: Partial<Record<keyof ErrorReport | "stack", unknown>> };

/**
 * Runs the source of an async function in a QuickJS of its own, and resolves with what it returns.
 * Calls that it did not await are seen through first. The whole WebAssembly instance is dropped afterwards.
 */
export async function runSandboxed(source: string, bridge: Bridge, signal: AbortSignal): Promise<unknown> {
  const vm = await newMachine();
  const metered = computeMeter();
  const { promise, resolve, reject } = Promise.withResolvers<unknown>();
  let calls = 0;
  let over = false;
  let ending: (() => void) | undefined;
  const fail = (error: unknown): void => {
    over = true;
    reject(error);
  };

  const receive = (message: Outgoing): void => {
    if (over) return;
    if (message.kind === "log") bridge.log(message.text);
    else if (message.kind === "return") ending = () => resolve(message.value);
    else if (message.kind === "throw") ending = () => fail(thrownBy(message.error));
    else if (++calls > MAX_CALLS_AT_ONCE) {
      throw new PanewardError(
        "refused",
        `The script has more than ${MAX_CALLS_AT_ONCE} calls under way.`,
        "Await some first.",
      );
    } else {
      const reply = (outcome: object): void => {
        calls--;
        step(() => deliver(vm.newString(JSON.stringify({ id: message.id, ...outcome }))));
      };
      // A call starts outside the meter, which must never cut host code short, and after a turn of the event
      // loop, so that a script that calls in a loop cannot starve timers and other clients.
      nextTurn()
        .then(() => (over ? undefined : bridge.call(message.name, message.input)))
        .then(
          (value) => reply({ value }),
          (thrown) => {
            const error = reportError(thrown);
            // Its code has ended, so most likely an `await` is missing and nothing would tell of this.
            if (ending && !over) bridge.log(`acc.${message.name}() failed after the script's end: ${error.message}`);
            reply({ error });
          },
        )
        .catch(fail);
    }
  };
  const post = vm.newFunction("post", (text) => {
    try {
      receive(JSON.parse(vm.getString(text)));
    } catch (error) {
      fail(error);
    }
  });
  const setup = vm.newString(JSON.stringify({ names: bridge.names, args: bridge.args }));
  const inbox = vm.callFunction(vm.evalCode(PRELUDE, "prelude").unwrap(), vm.undefined, post, setup).unwrap();
  const deliver = (message: QuickJSHandle): void =>
    message.consume((handle) => vm.callFunction(inbox, vm.undefined, handle).unwrap().dispose());
  vm.runtime.setInterruptHandler(() => over);

  function step(work: () => void): void {
    if (over) return;
    try {
      metered(() => {
        work();
        vm.runtime.executePendingJobs().unwrap();
      });
      if (calls > 0) return;
      if (!ending) throw new PanewardError("failed", "The script waits for a promise that nothing will settle.");
      ending();
    } catch (error) {
      fail(error instanceof PanewardError ? error : thrownBy(error as Error));
    }
  }

  signal.throwIfAborted();
  signal.addEventListener("abort", () => fail(signal.reason), { once: true });
  step(() => deliver(vm.evalCode(source, "script").unwrap()));
  return promise;
}

/** There is no other engine to fall back on: without QuickJS, no script runs. */
async function newMachine(): Promise<QuickJSContext> {
  try {
    const { newQuickJSWASMModuleFromVariant, newVariant, RELEASE_SYNC } = await import("quickjs-emscripten");
    // QuickJS's own memory limit misses large allocations in this build; WebAssembly's cannot be passed.
    const wasmMemory = new WebAssembly.Memory({
      initial: INITIAL_MEMORY_MB * WASM_PAGES_PER_MB,
      maximum: MAX_MEMORY_MB * WASM_PAGES_PER_MB,
    });
    const vm = (await newQuickJSWASMModuleFromVariant(newVariant(RELEASE_SYNC, { wasmMemory }))).newContext();
    vm.runtime.setMaxStackSize(MAX_STACK_BYTES);
    return vm;
  } catch (error) {
    throw new PanewardError(
      "failed",
      `The script was not run, because QuickJS could not be loaded: ${reportError(error).message.split("\n")[0]}`,
      "Install paneward again, with its dependency quickjs-emscripten.",
    );
  }
}

/** Runs work against one budget. Node's watchdog also stops a built-in's loop, where QuickJS never checks for interrupts. */
function computeMeter(): (work: () => void) => void {
  const run = new Script("work()");
  const scope = createContext({});
  let leftMs = MAX_COMPUTE_SECONDS * 1000;
  return (work) => {
    const start = performance.now();
    try {
      run.runInContext(Object.assign(scope, { work }), { timeout: Math.max(1, Math.ceil(leftMs)) });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      const hint = "Look for an endless loop. To wait for a session, call acc.wait().";
      throw new PanewardError("timed_out", `The script computed for more than ${MAX_COMPUTE_SECONDS} s.`, hint);
    } finally {
      leftMs -= performance.now() - start;
    }
  };
}

function thrownBy({ code, message, hint, stack }: (Outgoing & { kind: "throw" })["error"]): PanewardError {
  // With no memory left to build an error in, QuickJS throws null.
  if (!message || message === "null" || message === "out of memory") {
    return new PanewardError("failed", `The script ran out of its ${MAX_MEMORY_MB} MB of memory, or threw nothing.`);
  }
  const [, row] = /\bscript:(\d+)/.exec(String(stack)) ?? [];
  return new PanewardError(
    CODES.find((known) => known === code) ?? "failed",
    `The script failed${row ? ` at line ${row}` : ""}: ${String(message).slice(0, 4000)}`,
    typeof hint === "string" ? hint.slice(0, 4000) : undefined,
  );
}
