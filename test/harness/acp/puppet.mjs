// An ACP agent that does what each prompt says, for what no real one can be made to do. A prompt is a JSON step.
import { Readable, Writable } from "node:stream";
import { agent, ndJsonStream, RequestError } from "@agentclientprotocol/sdk";

const sessionId = "only";
const model = { id: "model", name: "Model", category: "model", type: "select", currentValue: "acme/small" };
const configOptions = [{ ...model, options: ["acme/small", "acme/large"].map((value) => ({ value, name: value })) }];

agent()
  .onRequest("initialize", () => ({ protocolVersion: 1, agentCapabilities: { loadSession: true } }))
  .onRequest("session/new", () => {
    if (!process.argv.includes("--logged-out")) return { sessionId, configOptions };
    console.error("no token in the keychain");
    throw RequestError.authRequired();
  })
  .onRequest("session/load", async ({ client }) => {
    await say(client, "A replayed reply.");
    return { configOptions };
  })
  .onRequest("session/set_config_option", () => ({ configOptions }))
  .onRequest("session/prompt", async ({ params, client }) => {
    const { text } = params.prompt[0];
    const step = text.startsWith("{") ? JSON.parse(text) : { say: `Heard ${text}` };
    if (step.die) {
      console.error(step.die);
      process.exit(3);
    }
    const result = step.method && client.request(step.method, { sessionId, ...step.params });
    await say(
      client,
      step.say?.repeat(step.times ?? 1) ?? JSON.stringify(await result.catch(({ message }) => ({ error: message }))),
    );
    return { stopReason: "end_turn" };
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));

function say(client, text) {
  const update = { sessionUpdate: "agent_message_chunk", content: { type: "text", text } };
  return client.notify("session/update", { sessionId, update });
}
