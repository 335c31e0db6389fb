import * as z from "zod/mini";
import { type Context, defineOperation, type Operation } from "../operation.ts";

/** An operation that a watcher runs for its session. Its results are in the store. */
export function defineErrand(work: (context: Context, sessionId: string) => Promise<void>): Operation {
  return defineOperation({
    input: z.strictObject({ session: z.string() }),
    output: z.object({}),
    examples: [],
    async run({ session }, context) {
      await work(context, session);
      return {};
    },
    present: () => [],
  });
}
