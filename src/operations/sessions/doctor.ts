import { existsSync } from "node:fs";
import * as z from "zod/mini";
import { line } from "../../core/document.ts";
import { reportError } from "../../core/errors.ts";
import { counted } from "../../core/text.ts";
import { configFileOf } from "../../store/paths.ts";
import { fullDiskAdvice } from "../../system/disk.ts";
import { insideService, outsideService } from "../../system/service.ts";
import { type Context, defineOperation } from "../operation.ts";
import { askVersion, isOlder } from "../programs.ts";
import { ensureWatcher } from "../revive.ts";
import { pluginSettings } from "../settings.ts";
import { surveyHarnesses, verdictOn } from "./harnesses.ts";

const checkSchema = z.object({ name: z.string(), level: z.enum(["ok", "warning", "problem"]), detail: z.string() });
type Check = z.output<typeof checkSchema>;

const TOOLS = [
  { name: "tmux", flag: "-V", minimum: "3.2", missing: "problem", purpose: "every session" },
  { name: "git", flag: "--version", minimum: "2.39", missing: "warning", purpose: "worktrees" },
  { name: "gh", flag: "--version", minimum: "2.23", missing: "warning", purpose: "pull requests" },
] as const;
const MARKS = { ok: ["✓", "good"], warning: ["!", "attention"], problem: ["✗", "bad"] } as const;

export default defineOperation({
  input: z.strictObject({}),
  output: z.object({ ok: z.boolean(), checks: z.array(checkSchema) }),
  examples: ["doctor"],
  async run(_, context) {
    const { env } = context.caller;
    const checks: Check[] = [{ name: "node", level: "ok", detail: process.versions.node }];
    for (const { name, flag, minimum, missing, purpose } of TOOLS) {
      const version = await askVersion(name, flag, env);
      const fit = version !== null && !isOlder(version, minimum);
      const lack = `${version ?? "not found"}; ${minimum} or newer is needed for ${purpose}`;
      checks.push({ name, level: fit ? "ok" : missing, detail: fit ? version : lack });
    }
    if (insideService() && outsideService([], env).length === 0) {
      const detail =
        "Sessions end when this service stops. Run `loginctl enable-linger` as its user, or set KillMode=process.";
      checks.push({ name: "systemd", level: "warning", detail });
    }
    // Each of these needs the one before.
    for (const [name, check] of Object.entries(OWN_CHECKS)) {
      try {
        checks.push(...(await check(context)));
      } catch (error) {
        const { message, hint = "" } = reportError(error);
        checks.push({ name, level: "problem", detail: `${message} ${hint}`.trim() });
        break;
      }
    }
    return { ok: checks.every(({ level }) => level !== "problem"), checks };
  },
  present: ({ checks }) =>
    checks.map(({ name, level, detail }) => line(`${MARKS[level][0]} ${name}: ${detail}`, MARKS[level][1])),
});

const OWN_CHECKS: Record<string, (context: Context) => Promise<Check[]>> = {
  async store({ store }) {
    store.verify();
    const full = fullDiskAdvice(store.dir);
    return [{ name: "store", level: full ? "warning" : "ok", detail: full ?? store.dir }];
  },
  async settings({ settings, caller, store }) {
    const file = configFileOf(caller.env);
    const source = existsSync(file) ? file : `the defaults (there is no ${file})`;
    const plugin = Object.keys(pluginSettings(store) ?? {});
    const over = plugin.length > 0 ? `, and ${plugin.join(", ")} from the OpenClaw plugin's config` : "";
    return [
      { name: "settings", level: "ok", detail: `${source}${over}; sessions start in ${settings.permissionMode} mode` },
    ];
  },
  async harnesses(context) {
    const reports = await surveyHarnesses(context);
    const installed = reports.filter((report) => report.installed);
    if (installed.length === 0)
      return [{ name: "harnesses", level: "problem", detail: `none is installed. Try: ${reports[0]?.install}` }];
    return installed.map((report) => ({
      name: report.id,
      level: report.tooOld ? "problem" : report.tested ? "ok" : "warning",
      detail: `${report.version ?? "unknown version"}, ${verdictOn(report)}${report.tested || report.tooOld ? "" : `. Check it with: acc rehearse --harness ${report.id}`}`,
    }));
  },
  async sessions(context) {
    await Promise.all(context.store.sessions.live().map((session) => ensureWatcher(context, session)));
    return [
      {
        name: "sessions",
        level: "ok",
        detail: `${counted(context.store.sessions.live().length, "session")} running and watched`,
      },
    ];
  },
};
