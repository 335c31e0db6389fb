import * as z from "zod/mini";
import { defaulted, described, optional } from "../schema.ts";
import { PERMISSION_MODES, PLAN_APPROVALS } from "../session.ts";

export const sessionSettings = () => {
  const harness = z.strictObject({
    command: optional(
      "The program and any arguments of your own. Under a name that is not built in, it defines an ACP agent.",
      z.array(z.string()).check(z.minLength(1)),
    ),
    defaultModel: optional("The model for launches that name none.", z.string()),
    allowedModels: optional(
      "The only models that may be used. `*` matches any run of characters.",
      z.array(z.string()),
    ),
    reasoningEffort: optional("The effort for launches that name none.", z.string()),
  });

  const usd = z.number().check(z.nonnegative());
  const price = z.strictObject({
    input: described("Tokens sent.", usd),
    output: described("Tokens received, reasoning included.", usd),
    cacheRead: optional("Tokens read from the cache. Unset, they cost as much as input.", usd),
    cacheWrite: optional("Tokens written to the cache. Unset, they cost as much as input.", usd),
  });

  return {
    defaultWorkdir: optional("The folder for launches from chat and tools that name none.", z.string()),
    defaultHarness: optional("The harness for launches that name none. Unset, it is Claude Code.", z.string()),
    harnesses: defaulted("Settings for each harness, by its name.", z.record(z.string(), harness), {}),
    nativeAgents: defaulted("Set an ACP agent's name to false to turn it off.", z.record(z.string(), z.boolean()), {}),
    permissionMode: defaulted("The permission mode that sessions start in.", z.enum(PERMISSION_MODES), "plan"),
    planApproval: defaulted("Who reviews plans.", z.enum(PLAN_APPROVALS), "delegate"),
    orchestratorMaxMode: defaulted(
      "The widest permission mode that a model may choose for a session, besides the one in `permissionMode`.",
      z.enum(PERMISSION_MODES),
      "auto",
    ),
    modelPrices: defaulted(
      "USD per million tokens, by model, for models that the price table lacks or has wrong.",
      z.record(z.string(), price),
      {},
    ),
    maxSessions: defaulted("How many sessions may run at once.", z.int().check(z.positive()), 100),
    suspendAfterSec: defaulted(
      "Suspend a session that has been idle this long, to give back its memory. 0 means never.",
      z.number().check(z.nonnegative()),
      1800,
    ),
  };
};
