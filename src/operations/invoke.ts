import { PanewardError } from "../core/errors.ts";
import { SESSION_VARIABLE } from "../core/session.ts";
import { findVerb } from "./catalog/index.ts";
import { withCaller } from "./context.ts";
import type { CatalogEntry, Context, Operation } from "./operation.ts";
import { validate } from "./validate.ts";

export async function loadOperation(name: string): Promise<Operation> {
  return (await entryOf(name).load()).default;
}

/** The one way into an operation: every surface gets the same checks. */
export async function invoke(name: string, input: unknown, context: Context): Promise<unknown> {
  const entry = entryOf(name);
  const operation = (await entry.load()).default;
  const valid = validate(operation.input, input ?? {}, entry.name);
  // Whatever runs inside a pane is an agent, even when it comes through the shell.
  const actual = context.caller.env[SESSION_VARIABLE] ? withCaller(context, { role: "orchestrator" }) : context;
  if (entry.readOnly || !actual.caller.callId) return operation.run(valid, actual);
  const { runOnce } = await import("./once.ts");
  return runOnce(entry.name, valid, actual, (once) => operation.run(valid, once));
}

function entryOf(name: string): CatalogEntry {
  const entry = findVerb(name);
  if (!entry) throw new PanewardError("usage", `There is no operation "${name}".`);
  return entry;
}
