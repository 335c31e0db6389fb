import { PanewardError } from "../../../core/errors.ts";
import { invoke } from "../../../operations/invoke.ts";
import type { Context } from "../../../operations/operation.ts";
import { resolveSession } from "../../../operations/resolve.ts";
import { maskedError } from "../../../render/errors.ts";
import type { HostTool, ToolTurn } from "../host.ts";
import { wokenFor } from "../orchestrator/wakes.ts";
import type { Plugin } from "../plugin.ts";
import { routeTo } from "../routes.ts";
import { readCall, schemasOf, type ToolSpec, type Values } from "./parameters.ts";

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
          (error) => ({ ok: false, error: maskedError(error) }),
        );
        const text = JSON.stringify(details);
        return { content: [{ type: "text", text }], details: JSON.parse(text) };
      },
    };
  };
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
