import { dirname } from "node:path";
import { reportError } from "../core/errors.ts";
import { Store } from "../store/store.ts";
import { openContext } from "./context.ts";
import { invoke } from "./invoke.ts";

/** The program that runs one errand for a watcher, so that the watcher need not load what it takes. */
async function runErrand([, program = "", stateDir = "", session = "", name = ""]: string[]): Promise<void> {
  const store = new Store(stateDir);
  const context = openContext({ role: "paneward", env: process.env }, dirname(program), { store });
  // A watcher that was killed may have left the same errand running.
  await store.locks.holding(`${name.replaceAll(" ", "-")}-${session}`, () => invoke(name, { session }, context));
}

runErrand(process.argv).catch((error) => {
  console.error(`${new Date().toISOString()} ${process.argv[4]}: ${reportError(error).message}`);
  process.exitCode = 1;
});
