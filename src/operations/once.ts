import { hash } from "node:crypto";
import type { Records } from "../store/records.ts";
import type { Store } from "../store/store.ts";
import { withCaller } from "./context.ts";
import type { Context } from "./operation.ts";

const running = new Map<string, Promise<unknown>>();

export function pastCalls(store: Store): Records<{ output: unknown; time: number }> {
  return store.records("call");
}

/** A call that comes again with the same id and input gets the first one's output, and has no effect. */
export async function runOnce(
  name: string,
  input: unknown,
  context: Context,
  run: (context: Context) => Promise<unknown>,
): Promise<unknown> {
  const { callId, agentSessionKey } = context.caller;
  const key = hash("sha256", JSON.stringify([callId, agentSessionKey, name, input]), "base64url");
  const past = pastCalls(context.store).get(key);
  if (past) return past.output;
  const call =
    running.get(key) ??
    run(withCaller(context, { callId: key }))
      .then((output) => {
        pastCalls(context.store).set(key, { output, time: Date.now() });
        return output;
      })
      .finally(() => running.delete(key));
  running.set(key, call);
  return call;
}
