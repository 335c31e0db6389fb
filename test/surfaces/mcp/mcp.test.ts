import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { SESSION_VARIABLE } from "../../../src/core/session.ts";
import { PUBLIC_VERBS } from "../../../src/surfaces/contracts.ts";
import { openReceiver } from "../../operations/callbacks/receiver.ts";
import { ACC, call, held, plan, say, sharedScene } from "../../rig/index.ts";

const scene = sharedScene({ harness: "claude-code" });
const job = scene.session("job");

/** The SDK's client checks each result against the output schema that it was given. */
async function connect(flags = [], env = {}) {
  const client = new Client({ name: "test", version: "1" });
  const args = [ACC, "mcp", ...flags];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd: scene.cwd, env: { ...scene.env, ...env } }),
  );
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  const use = async (name: string, input = {}) => {
    const { structuredContent, content } = await client.callTool({ name, arguments: input });
    return structuredContent ?? JSON.parse(content[0].text);
  };
  return { tools, use };
}

test("every command is a tool with both schemas", async () => {
  const { tools, use } = await connect();
  expect(tools.map(({ name }) => name)).toEqual(PUBLIC_VERBS.map(({ name }) => name.replace(/[ -]/g, "_")));
  for (const { name, inputSchema, outputSchema } of tools) {
    expect([inputSchema.type, outputSchema.type], name).toEqual(["object", "object"]);
  }
  expect(await use("status", { sesion: "x" })).toMatchObject({
    error: { code: "usage", message: expect.stringContaining("session") },
  });
});

test("a client reviews its worker's plan, but cannot approve one put to a person; the worker approves nothing", async () => {
  const { use } = await connect();
  scene.model.on("fix it", plan("# The plan"), plan("# Plan"), say("Fixed."));
  await use("launch", { name: "job", task: "fix it" });
  const { prompt } = await use("wait", { session: "job" });
  expect(prompt).toMatchObject({ kind: "plan", audience: "orchestrator" });

  const worker = await connect([], { [SESSION_VARIABLE]: job.stored.id });
  expect(await worker.use("approve", { session: "job" })).toMatchObject({ error: { code: "refused" } });
  await use("revise", { session: "job", prompt: prompt.id, text: "shorter" });
  await job.prompt("plan", prompt);
  await use("escalate", { session: "job", reason: "Unsure." });
  expect(await use("approve", { session: "job" })).toMatchObject({ error: { code: "refused" } });

  // The receiver's own address, in a spelling that is not on the list of loopback names.
  const url = (await openReceiver()).url.replace("127.0.0.1", "[::ffff:127.0.0.1]");
  expect(await use("callback", { session: "job", url })).toMatchObject({ error: { code: "refused" } });
  await job.acc("approve");
  await job.finished("Fixed.");
  for (const name of ["list", "status", "events", "output", "screen", "explain", "stats"]) {
    expect(await use(name), name).not.toHaveProperty("error");
  }
});

test("in code mode, a script with a call pending is waiting, and wait takes it up", async () => {
  const { tools, use } = await connect(["--code-mode"]);
  expect(tools.map(({ name }) => name)).toEqual(["exec", "wait"]);
  expect(tools[0].description).toContain("acc.send({session?, text");

  const reply = held(say("Added."));
  scene.model.on("add tests", reply);
  const code = `console.log("sending"); await acc.send({ text: "add tests" }); return (await acc.wait()).state`;
  const { runId, ...first } = await use("exec", { code, seconds: 0.5 });
  expect(first.status).toBe("waiting");
  await scene.model.heard("add tests");
  reply.release();
  const second = await use("wait", { runId, seconds: 50 });
  expect([second.status, second.value, [...first.output, ...second.output]]).toEqual([
    "completed",
    "idle",
    ["sending"],
  ]);
  expect(await use("wait", { runId })).toMatchObject({ error: { code: "not_found" } });

  expect(await use("exec", { code: "git status" })).toMatchObject({ error: { code: "usage" } });
  expect(await use("exec", { code: 'await acc.keys({ keys: ["y"] })' })).toMatchObject({ error: { code: "refused" } });
  await job.acc("stop");
});

test.each([
  ["tools", [], "launch", { name: "by-tools", task: "child task", permissionMode: "default" }],
  [
    "code",
    ["--code-mode"],
    "exec",
    { code: 'await acc.launch({ name: "by-code", task: "child task", permissionMode: "default" })' },
  ],
])("Claude Code launches a worker through %s", async (way, flags, tool, input) => {
  const name = `mcp__paneward__${tool}`;
  // Claude Code keeps its own token from MCP servers, so the workers are given theirs.
  const servers = {
    mcpServers: { paneward: { command: process.execPath, args: [ACC, "mcp", ...flags], env: scene.env } },
  };
  scene.model.on(`lead by ${way}`, call(name, input), say("Launched."));
  scene.model.on("child task", say("Child done."));
  const options = ["--mcp-config", JSON.stringify(servers), "--allowedTools", name];
  const { stdout } = await scene.exec("claude", ["-p", `lead by ${way}`, ...options]);
  expect(stdout).toBe("Launched.");

  const child = scene.session(`by-${way}`);
  await child.finished("Child done.");
  expect(child.stored.origin.role).toBe("orchestrator");
  await child.acc("stop");
});
