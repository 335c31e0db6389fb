import { join } from "node:path";
import type { Block } from "../../core/document.ts";
import { reportError } from "../../core/errors.ts";
import { maskText } from "../../core/secrets.ts";
import { type Settings, settingsSchema } from "../../core/settings/index.ts";
import { type ContextOptions, openContext } from "../../operations/context.ts";
import { invoke, loadOperation } from "../../operations/invoke.ts";
import type { Caller, Context } from "../../operations/operation.ts";
import { stateDirOf } from "../../store/paths.ts";
import { Store } from "../../store/store.ts";
import type { Host } from "./host.ts";

export const PLUGIN_ID = "paneward";

/** One registration with the host. The host makes several that share no memory, so they meet in the store. */
export class Plugin {
  readonly host: Host;
  /** How to run `openclaw`: the way that this gateway was run. */
  readonly hostCommand: string[] = [process.execPath, ...process.argv.slice(1, 2)];
  #store: Store | undefined;

  constructor(host: Host) {
    this.host = host;
  }

  /** Opened when first used: the host also registers plugins only to list them. */
  get store(): Store {
    this.#store ??= new Store(stateDirOf(process.env));
    return this.#store;
  }

  /** A broken config file must not stop the stream. Commands that need it say what is wrong. */
  get settings(): Settings {
    try {
      return this.context().settings;
    } catch {
      return settingsSchema.parse(this.host.pluginConfig ?? {});
    }
  }

  /** Lets the shell and the watchers go by the plugin's config too, for as long as the host's has the plugin on. */
  async publishSettings(): Promise<void> {
    this.store.records("settings").set("plugin", this.host.pluginConfig ?? {});
    const { resolveConfigPath } = await import("openclaw/plugin-sdk/state-paths");
    this.store.records("settings").set("host-config", resolveConfigPath());
  }

  context(caller: Caller = { role: "paneward", env: process.env }, options: ContextOptions = {}): Context {
    return openContext(caller, join(this.host.rootDir, "dist"), { ...options, store: this.store });
  }

  /** Runs a verb of the catalog, and gives what a person would read. */
  async run(verb: string, input: object, caller?: Caller): Promise<Block[]> {
    return (await loadOperation(verb)).present(await invoke(verb, input, this.context(caller)));
  }

  /** An unhandled rejection would take the whole gateway down. */
  inBackground(work: Promise<unknown>): void {
    work.catch((error) => this.host.logger.warn(maskText(reportError(error).message)));
  }
}
