import type { Settings } from "../core/settings/index.ts";
import { stateDirOf } from "../store/paths.ts";
import { Store } from "../store/store.ts";
import type { Caller, Context } from "./operation.ts";
import { loadSettings } from "./settings.ts";

export interface ContextOptions extends Partial<Pick<Context, "progress" | "signal">> {
  /** A surface that lives on passes its open store, and makes a context for each call: the settings are then fresh. */
  store?: Store;
}

/** The store and the settings are opened when first used, so that a broken config does not keep anyone from `stop`. */
export function openContext(caller: Caller, distDir: string, options: ContextOptions = {}): Context {
  let { store } = options;
  let settings: Settings | undefined;
  return {
    caller,
    distDir,
    progress: options.progress ?? (() => {}),
    signal: options.signal,
    get store(): Store {
      store ??= new Store(stateDirOf(caller.env));
      return store;
    },
    get settings(): Settings {
      settings ??= loadSettings(this.store, caller.env);
      return settings;
    },
  };
}

/** The same context for another caller, with nothing opened that was not. */
export function withCaller(context: Context, change: Partial<Caller>): Context {
  const caller = { value: { ...context.caller, ...change }, enumerable: true };
  return Object.defineProperties({}, { ...Object.getOwnPropertyDescriptors(context), caller }) as Context;
}
