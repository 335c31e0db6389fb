import { existsSync, readFileSync, statSync } from "node:fs";
import { PanewardError } from "../core/errors.ts";
import { maskText } from "../core/secrets.ts";
import type { Environment } from "../core/session.ts";
import { type Settings, settingsSchema } from "../core/settings/index.ts";
import { straighten } from "../core/typed-text.ts";
import { configFileOf } from "../store/paths.ts";
import type { Store } from "../store/store.ts";
import { validate } from "./validate.ts";

/** The defaults, then the config file, then the plugin's config as the gateway last published it. */
export function loadSettings(store: Store, env: Environment): Settings {
  const file = configFileOf(env);
  const own = readConfig(file);
  const settings = validate(settingsSchema, own, file);
  const plugin = pluginSettings(store);
  return plugin ? validate(settingsSchema, overlay(own, plugin), "The plugin's config") : settings;
}

/** An uninstall runs none of the plugin's code, so OpenClaw's config file is asked whether what it published holds. */
export function pluginSettings(store: Store): object | undefined {
  const hostConfig = store.records<string>("settings").get("host-config");
  return hostConfig && isPluginOff(hostConfig) ? undefined : store.records<object>("settings").get("plugin");
}

/** To disable or uninstall a plugin, OpenClaw writes `enabled: false`, and saves the file as plain JSON. */
function isPluginOff(hostConfig: string): boolean {
  try {
    return JSON.parse(readFileSync(hostConfig, "utf8")).plugins.entries.paneward.enabled === false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOENT";
  }
}

function readConfig(file: string): unknown {
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) {
    throw new PanewardError("usage", `${file} is a folder.`, "PANEWARD_CONFIG must name the config file itself.");
  }
  const text = existsSync(file) ? new TextDecoder().decode(readFileSync(file)).trim() || "{}" : "{}";
  let problem = "";
  // Curly quotes are straightened only where they break the syntax, so that values keep theirs.
  for (const candidate of [text, straighten(text)]) {
    try {
      return JSON.parse(candidate);
    } catch (error) {
      problem ||= maskText((error as Error).message);
    }
  }
  throw new PanewardError(
    "usage",
    `${file} is not JSON: ${problem}`,
    "Save it as UTF-8, with no comments or trailing commas.",
  );
}

function overlay(base: unknown, over: unknown): unknown {
  if (!isObject(base) || !isObject(over)) return over;
  return {
    ...base,
    ...Object.fromEntries(Object.entries(over).map(([key, value]) => [key, overlay(base[key], value)])),
  };
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
