import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

// An MCP server with one tool, which Codex asks about before it calls it.
const server = new Server({ name: "parrot", version: "1.0.0" }, { capabilities: { tools: {} } });
const inputSchema = { type: "object", properties: { word: { type: "string" } } };
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [{ name: "repeat", inputSchema }] }));
server.setRequestHandler(CallToolRequestSchema, ({ params }) => ({
  content: [{ type: "text", text: `${params.arguments.word}!` }],
}));
await server.connect(new StdioServerTransport());
