import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { isLive } from "../core/session.ts";
import { loadDriver } from "../harness/registry.ts";
import { Store } from "../store/store.ts";
import { Ledger } from "./ledger.ts";
import { watcherLock } from "./locks.ts";
import { Rounds } from "./rounds.ts";
import { settingsFile } from "./runtime.ts";
import { Watcher } from "./watcher.ts";

/** Long enough for a watcher that has just suspended the session to leave. */
const LOCK_PATIENCE_MS = 3000;

async function watch([, program = "", stateDir = "", id = ""]: string[]): Promise<void> {
  const store = new Store(stateDir);
  const release = store.locks.take(watcherLock(id), LOCK_PATIENCE_MS);
  const session = store.sessions.get(id);
  const { pane, cwd, conversationId, permissionMode, locations } = session;
  if (!release || !pane || !isLive(session)) return;

  const ledger = new Ledger(store, id);
  const openDriver = await loadDriver(session.harness);
  const sessionDir = store.sessionDir(id);
  const worker = { ...pane, cwd, env: locations, sessionDir, conversationId, permissionMode };
  const rounds = new Rounds(ledger, JSON.parse(readFileSync(settingsFile(store, id), "utf8")), dirname(program));
  await new Watcher(ledger, openDriver(worker, ledger.memory.cursor), rounds, pane).run();
  release();
}

// A full disk fails the log too, and that must not end the watcher.
process.stderr.on("error", () => {});
watch(process.argv).then(() => process.exit());
