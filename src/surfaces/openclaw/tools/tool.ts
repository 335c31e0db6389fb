import * as z from "zod/mini";
import { PanewardError, reportError } from "../../../core/errors.ts";
import { optional } from "../../../core/schema.ts";
import { maskText } from "../../../core/secrets.ts";
import { didYouMean } from "../../../core/suggest.ts";
import { invoke } from "../../../operations/invoke.ts";
import type { Context, Operation } from "../../../operations/operation.ts";
import { resolveSession } from "../../../operations/resolve.ts";
import { validate } from "../../../operations/validate.ts";
import type { HostTool, ToolTurn } from "../host.ts";
import { wokenFor } from "../orchestrator/wakes.ts";
import type { Plugin } from "../plugin.ts";
import { routeTo } from "../routes.ts";

type Values = Record<string, unknown>;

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

/** Builds the schemas once, and the tool anew for each turn. */
export function toolOf(plugin: Plugin, spec: ToolSpec): (turn: ToolTurn) => HostTool {
  let schemas: Pick<HostTool, "parameters" | "outputSchema"> | undefined;
  return (turn) => {
    schemas ??= schemasOf(spec);
    return {
      name: spec.name,
      label: spec.name,
      description: spec.description,
      ...schemas,
      async execute(callId, parameters, signal) {
        const route = routeTo(turn.deliveryContext ?? {}, turn.sessionKey);
        const caller = {
          role: "orchestrator",
          env: process.env,
          route,
          agentSessionKey: turn.sessionKey,
          callId,
        } as const;
        const details = await call(spec, turn, parameters, plugin.context(caller, { signal })).then(
          (result) => ({ ok: true, result }),
          (error) => ({ ok: false, error: reportError(error) }),
        );
        const text = JSON.stringify(details, details.ok ? undefined : masked);
        return { content: [{ type: "text", text }], details: JSON.parse(text) };
      },
    };
  };
}

function masked(_key: string, value: unknown): unknown {
  return typeof value === "string" ? maskText(value) : value;
}

async function call(spec: ToolSpec, turn: ToolTurn, parameters: Values, context: Context): Promise<unknown> {
  const woken = authorise(spec, turn, context);
  const { verb, input } = readCall(spec, parameters);
  if (woken && input.session !== undefined && resolveSession(context, input.session as string).id !== woken) {
    throw new PanewardError("refused", `This turn is about the session ${woken}, and can reach no other.`);
  }
  return invoke(verb, input, context);
}

/** The host offers tools to anyone's turn. Returns the one session within reach, if the turn is paneward's own. */
function authorise(spec: ToolSpec, turn: ToolTurn, { store }: Context): string | undefined {
  if (turn.senderIsOwner) return undefined;
  const woken = turn.requesterSenderId ? undefined : wokenFor(store).get(turn.sessionKey ?? "");
  if (woken && spec.whenWoken) return woken;
  throw new PanewardError("refused", `${spec.name} works only in a turn that an owner started.`, "Tell the user so.");
}

/** Turns a tool's parameters into a verb and its input. Errors speak of the parameters. */
export function readCall(spec: ToolSpec, parameters: Values): { verb: string; input: Values } {
  // Some models fill in every parameter.
  const { session, ...given } = Object.fromEntries(Object.entries(parameters).filter(([, value]) => value !== null));
  if (session !== undefined && (given.ocaSessionId ?? session) !== session) {
    throw new PanewardError("usage", "session and ocaSessionId differ.", "Give only ocaSessionId.");
  }
  if (session !== undefined) given.ocaSessionId = session;
  validate(z.object(spec.switches ?? {}), given, spec.name);
  const verb = spec.choose?.(given) ?? (Object.keys(spec.verbs)[0] as string);
  const fields = fieldsOf(spec, verb);
  const names = fields.map(({ name }) => name);

  for (const [name, value] of Object.entries(given)) {
    if (names.includes(name) || name in (spec.switches ?? {}) || value === false || value === "") continue;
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
    const name = field in names ? names[field] : snakeCase(field);
    return name ? { field, name, schema } : [];
  });
}

function snakeCase(field: string): string {
  return field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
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
  const byFlag = new Map(fields.map(({ field, name }) => [`--${snakeCase(field).replaceAll("_", "-")}`, name]));
  // The operations' descriptions speak of flags.
  const reword = (text: string): string => text.replace(/--[a-z-]+/g, (flag) => byFlag.get(flag) ?? flag);
  const parameters = JSON.parse(reword(JSON.stringify(jsonSchemaOf(z.object(shape)))));
  return { parameters, outputSchema: jsonSchemaOf(details) };
}

function jsonSchemaOf(schema: z.ZodMiniType): object {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: "input", target: "draft-7" });
  return rest;
}
