import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { openContext } from "../../src/operations/context.ts";
import { invoke } from "../../src/operations/invoke.ts";
import { ROOT } from "../rig/programs.ts";
import { scratchDir, scratchStore, storeSession } from "../store/samples.ts";

/** A store and a config file, with operations called in process. No harness is on its PATH. */
export function desk(config: object | string | Buffer = {}) {
  const store = scratchStore();
  const dir = scratchDir();
  const env = { PATH: dir, HOME: dir, PANEWARD_CONFIG: join(dir, "config.json") };
  const isText = typeof config === "string" || Buffer.isBuffer(config);
  writeFileSync(env.PANEWARD_CONFIG, isText ? config : JSON.stringify(config));
  const context = (caller = {}) =>
    openContext({ role: "person", cwd: dir, ...caller, env: { ...env, ...caller.env } }, join(ROOT, "dist"), { store });
  return {
    store,
    dir,
    context,
    add: (fields = {}) => storeSession(store, fields),
    call: (name: string, input = {}, caller = {}) => invoke(name, input, context(caller)),
  };
}
