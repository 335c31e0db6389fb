import * as z from "zod/mini";
import { defineOperation } from "../../operation.ts";
import { sessionField } from "../../resolve.ts";
import { goalBlocks, goalView, resolveGoal, viewOf } from "./view.ts";

export default defineOperation({
  input: z.strictObject({ session: sessionField }),
  output: goalView,
  examples: ["goal status fix-auth"],
  run: async ({ session }, context) => viewOf(context, resolveGoal(context, session).id),
  present: goalBlocks,
});
