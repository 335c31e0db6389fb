import * as z from "zod/mini";
import { PanewardError } from "../../core/errors.ts";
import { optional } from "../../core/schema.ts";
import { defineOperation } from "../operation.ts";
import { chooseFolder } from "../sessions/choices.ts";
import { launchedSchema, presentLaunched } from "../sessions/launched.ts";
import { reopenFields } from "./fields.ts";
import { recentConversations } from "./history.ts";
import { reopen } from "./reopening.ts";

export default defineOperation({
  input: z.strictObject({
    task: optional("A message to go on with.", z.string()),
    cwd: optional("The folder whose newest conversation is meant.", z.string()),
    harness: optional("Only this harness's conversations.", z.string()),
    ...reopenFields,
  }),
  output: launchedSchema,
  positional: "task",
  examples: ["continue", 'continue "Now add the tests"'],
  async run({ cwd, harness, ...input }, context) {
    const folder = chooseFolder(context, cwd);
    const [newest] = await recentConversations(context, { harness, cwd: folder, limit: 1 });
    if (!newest)
      throw new PanewardError("not_found", `${folder} has no conversation yet.`, 'Start one: acc launch "your task"');
    return reopen(context, newest, input);
  },
  present: presentLaunched,
});
