import * as z from "zod/mini";
import { PanewardError } from "../../../core/errors.ts";
import { optional } from "../../../core/schema.ts";
import { didYouMean } from "../../../core/suggest.ts";
import type { Operation } from "../../../operations/operation.ts";
import { validate } from "../../../operations/validate.ts";
import { flagName } from "../../command-line/flags.ts";
import type { HostTool } from "../host.ts";

export type Values = Record<string, unknown>;

/** A tool for OpenClaw's agent, as a view of one or more operations. */
export interface ToolSpec {
  name: string;
  description: string;
  /** By verb. The first is the one that runs unless `choose` picks another. */
  verbs: Record<string, Pick<Operation, "input" | "output">>;
  /** The parameters that pick the verb. */
  switches?: z.core.$ZodShape;
  choose?(parameters: Values): string;
  /** By field, the names that differ from the usual ones. Null leaves a field out. */
  names?: Record<string, string | null>;
  /** The verbs that may be called without a session. The others never guess which is meant. */
  sessionless?: string[];
  /** It may be used in a turn that paneward itself started, on the session that the turn is about. */
  whenWoken?: boolean;
}

/** Any other field goes by its name in snake case. */
const USUAL_NAMES: ToolSpec["names"] = {
  session: "ocaSessionId",
  cwd: "workdir",
  effort: "reasoning_effort",
  base: "base_branch",
  prompt: "prompt_id",
};

const errorSchema = z.object({ code: z.string(), message: z.string(), hint: z.optional(z.string()) });

/** Turns a tool's parameters into a verb and its input. Errors speak of the parameters. */
export function readCall(spec: ToolSpec, parameters: Values): { verb: string; input: Values } {
  // Some models fill in every parameter.
  const filled = Object.entries(parameters).filter(([, value]) => value !== null && value !== "");
  const { session, ...given } = Object.fromEntries(filled);
  if (session !== undefined && (given.ocaSessionId ?? session) !== session) {
    throw new PanewardError("usage", "session and ocaSessionId differ.", "Give only ocaSessionId.");
  }
  if (session !== undefined) given.ocaSessionId = session;
  validate(z.object(spec.switches ?? {}), given, spec.name);
  const verb = spec.choose?.(given) ?? (Object.keys(spec.verbs)[0] as string);
  const fields = fieldsOf(spec, verb);
  const names = fields.map(({ name }) => name);

  for (const [name, value] of Object.entries(given)) {
    if (names.includes(name) || name in (spec.switches ?? {}) || value === false) continue;
    const hint = didYouMean(name, names) ?? `It takes: ${names.join(", ") || "nothing more"}.`;
    throw new PanewardError("usage", `${spec.name} takes no ${name} for ${verb}.`, hint);
  }
  if (!spec.sessionless?.includes(verb) && given.ocaSessionId === undefined) {
    throw new PanewardError("usage", `${spec.name} needs ocaSessionId.`, "agent_sessions lists the ids.");
  }
  const shape = Object.fromEntries(fields.map(({ name, schema }) => [name, schema]));
  const valid: Values = validate(z.object(shape), given, spec.name);
  return {
    verb,
    input: Object.fromEntries(fields.flatMap(({ field, name }) => (name in valid ? [[field, valid[name]]] : []))),
  };
}

function fieldsOf(spec: ToolSpec, verb: string): { field: string; name: string; schema: z.core.$ZodType }[] {
  const names = { ...USUAL_NAMES, ...spec.names };
  return Object.entries(spec.verbs[verb]?.input.shape ?? {}).flatMap(([field, schema]) => {
    const name = field in names ? names[field] : flagName(field).replaceAll("-", "_");
    return name ? { field, name, schema } : [];
  });
}

export function schemasOf(spec: ToolSpec): Pick<HostTool, "parameters" | "outputSchema"> {
  const verbs = Object.keys(spec.verbs);
  const fields = verbs.flatMap((verb) => fieldsOf(spec, verb));
  const shape: Record<string, z.core.$ZodType> = { ...spec.switches };
  // One flat object, which every provider accepts; `readCall` holds each verb to its own part.
  for (const { name, schema } of fields) shape[name] ??= verbs.length > 1 ? z.optional(schema) : schema;
  if (shape.ocaSessionId) {
    shape.ocaSessionId = optional(
      "The session's id, as agent_launch or agent_sessions gave it, or its name.",
      z.string(),
    );
    shape.session = optional("An older name for ocaSessionId.", z.string());
  }
  const outputs = [...new Set(Object.values(spec.verbs).map(({ output }) => output))];
  // The host grades a call by top-level keys such as `status`, so an operation's output goes under `result`.
  const details = z.object({ ok: z.boolean(), result: z.optional(z.union(outputs)), error: z.optional(errorSchema) });
  const byFlag = new Map(fields.map(({ field, name }) => [`--${flagName(field)}`, name]));
  // The operations' descriptions speak of flags.
  const reword = (text: string): string => text.replace(/--[a-z-]+/g, (flag) => byFlag.get(flag) ?? flag);
  const parameters = JSON.parse(reword(JSON.stringify(jsonSchemaOf(z.object(shape)))));
  return { parameters, outputSchema: jsonSchemaOf(details) };
}

function jsonSchemaOf(schema: z.ZodMiniType): object {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: "input", target: "draft-7" });
  return rest;
}
