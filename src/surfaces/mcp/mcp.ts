import { finished } from "node:stream/promises";
import * as z from "zod/mini";
import { optional } from "../../core/schema.ts";
import { defineOperation } from "../../operations/operation.ts";

export default defineOperation({
  input: z.strictObject({
    codeMode: optional("Offer only `exec` and `wait`, which run scripts over the same commands.", z.boolean()),
  }),
  output: z.undefined(),
  examples: ["mcp", "mcp --code-mode"],
  async run({ codeMode }, context) {
    const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
    const { mcpServer } = await import("./server.ts");
    const lifetime = new AbortController();
    const tools = codeMode
      ? await (await import("./code-mode.ts")).codeModeTools(lifetime.signal)
      : await (await import("./catalog-tools.ts")).catalogTools();
    const server = mcpServer(tools, context);
    const closed = finished(process.stdin, { signal: context.signal });
    await server.connect(new StdioServerTransport());
    await closed.finally(() => {
      lifetime.abort();
      return server.close();
    });
    return undefined;
  },
  present: () => [],
});
