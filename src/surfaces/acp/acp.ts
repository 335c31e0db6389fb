import * as z from "zod/mini";
import { optional } from "../../core/schema.ts";
import { defineOperation } from "../../operations/operation.ts";
import { launchFields } from "../../operations/sessions/launching.ts";

const { harness, model, effort, permissionMode, worktree, base } = launchFields;

const input = z.strictObject({
  session: optional("Give the client this session, in place of each new one that it asks for.", z.string()),
  harness,
  model,
  effort,
  permissionMode,
  worktree,
  base,
});

export type AcpOptions = z.output<typeof input>;

export default defineOperation({
  input,
  output: z.undefined(),
  examples: ["acp", "acp --harness codex --permission-mode default", "acp -s fix-auth"],
  async run(options, context) {
    await (await import("./server.ts")).serve(options, context);
    return undefined;
  },
  present: () => [],
});
