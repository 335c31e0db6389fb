import * as z from "zod/mini";
import { line } from "../../core/document.ts";
import { CAPABILITIES, type Harness } from "../../core/harness.ts";
import { optional } from "../../core/schema.ts";
import { loadHarnesses } from "../../harness/registry.ts";
import { type Context, defineOperation } from "../operation.ts";
import { findProgram, isOlder, versionOf } from "../programs.ts";

const MODELS_SHOWN = 20;

const reportSchema = z.object({
  id: z.string(),
  title: z.string(),
  installed: z.boolean(),
  path: z.nullable(z.string()),
  version: z.nullable(z.string()),
  minimum: z.nullable(z.string()),
  tooOld: z.boolean(),
  tested: z.boolean(),
  capabilities: z.array(z.enum(CAPABILITIES)),
  models: z.array(z.string()),
  install: z.string(),
});

export type HarnessReport = z.output<typeof reportSchema>;

export default defineOperation({
  input: z.strictObject({
    models: optional("Also ask each installed agent for its models. This starts it briefly.", z.boolean()),
  }),
  output: z.object({ harnesses: z.array(reportSchema) }),
  examples: ["harnesses", "harnesses --models --json"],
  run: async ({ models }, context) => ({ harnesses: await surveyHarnesses(context, models) }),
  present({ harnesses }) {
    const rows = harnesses.map((report) => {
      const lacks = CAPABILITIES.filter((capability) => !report.capabilities.includes(capability));
      const can =
        lacks.length < CAPABILITIES.length / 2
          ? `all${lacks.length ? ` but ${lacks.join(", ")}` : ""}`
          : report.capabilities.join(", ");
      return [report.id, report.version ?? "", verdictOn(report), report.installed ? can : report.install];
    });
    return [
      { kind: "table", head: ["Harness", "Version", "Status", "Can do"], rows },
      line(`All: ${CAPABILITIES.join(", ")}`, "muted"),
      ...harnesses
        .filter(({ models }) => models.length > 0)
        .map(({ id, models }) => line(`Models of ${id}: ${models.slice(0, MODELS_SHOWN).join(", ")}${moreOf(models)}`)),
    ];
  },
});

export async function surveyHarnesses(context: Context, withModels = false): Promise<HarnessReport[]> {
  return Promise.all((await loadHarnesses(context.settings)).map((harness) => reportOn(context, harness, withModels)));
}

export function verdictOn({ installed, tooOld, minimum, tested }: HarnessReport): string {
  if (!installed) return "not installed";
  if (tooOld) return `too old, needs ${minimum}`;
  return tested ? "tested" : "untested version";
}

async function reportOn(context: Context, harness: Harness, withModels: boolean): Promise<HarnessReport> {
  const { env, cwd = context.store.dir } = context.caller;
  const { id, title, capabilities, install, versions } = harness;
  const program = findProgram(context, harness, env);
  const version = program ? await versionOf(context, program.executable, env) : null;
  const models = withModels && program ? await harness.models?.({ ...program, cwd, env }).catch(() => []) : [];
  return {
    id,
    title,
    installed: program !== undefined,
    path: program?.executable ?? null,
    version,
    minimum: versions.minimum ?? null,
    tooOld: Boolean(version && versions.minimum && isOlder(version, versions.minimum)),
    tested: version !== null && versions.tested.includes(version),
    capabilities,
    models: models ?? [],
    install,
  };
}

function moreOf({ length }: string[]): string {
  return length > MODELS_SHOWN ? `, and ${length - MODELS_SHOWN} more (see --json)` : "";
}
