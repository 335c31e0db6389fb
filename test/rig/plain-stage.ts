import type { Protocol, Stage } from "../../src/core/stage.ts";

/** For a model client that is no harness, such as OpenClaw's own agent. Script it with `say` and `call`. */
export function plainStage(protocol: Protocol): Stage {
  return {
    protocol,
    models: ["m1", "m2"],
    setUp: async () => ({}),
    sideCall: () => undefined,
    perform(act) {
      throw new Error(`A plain stage cannot ${act.kind}.`);
    },
    usageLimit: () => ({ status: 429, body: { error: { message: "Usage limit reached." } } }),
  };
}
