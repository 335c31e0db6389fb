// The program in an ACP session's pane: `node acp-client.cjs LAUNCH_FILE AGENT [ARGUMENTS…]`.
import { appendFileSync, readFileSync } from "node:fs";
import { client } from "@agentclientprotocol/sdk";
import { reportError } from "../../../core/errors.ts";
import type { Fact } from "../../../core/harness.ts";
import { AgentProcess } from "../agent-process.ts";
import { agentFor } from "../agents.ts";
import { type Entry, type Launch, linkFiles, type Standing } from "../link.ts";
import { Conversation, explain } from "./conversation.ts";
import { factText, painted } from "./display.ts";
import { readInside, writeInside } from "./files.ts";
import { carryOut, followOrders } from "./orders.ts";
import { takeLine } from "./person.ts";
import { OWN_TURN } from "./qwen.ts";
import { askForm, askPermission } from "./requests.ts";
import { Terminal } from "./terminal.ts";

const [launchFile = "", ...argv] = process.argv.slice(2);
const launch: Launch = JSON.parse(readFileSync(launchFile, "utf8"));
const agent = agentFor(launch.agentId);
const files = linkFiles(launch.sessionDir);
let lastStanding = "";
let ready = false;
let leaving = false;

const terminal: Terminal = new Terminal({
  line(text, key) {
    try {
      if (text === "/exit") void leave();
      else if (!ready) note("The agent is still starting. Up brings the line back.");
      else if (takeLine(conversation, text, key)) note("This waits until the turn has ended.");
    } catch (error) {
      const { message, hint } = reportError(error);
      note([message, hint].join("\n").trim());
    }
  },
  escape: () => void (ready && conversation.interrupt()),
  end: leave,
});
// The SDK logs what it cannot read, which would put the agent's bytes on the terminal.
console.error = console.warn = (): void => {};

const app = client({ name: "paneward" })
  .onNotification("session/update", ({ params }) => conversation.hear(params))
  .onRequest("session/request_permission", ({ params, signal }) => askPermission(conversation, params, signal))
  .onRequest("elicitation/create", ({ params, signal }) => askForm(conversation, params, signal))
  .onRequest("fs/read_text_file", ({ params }) => ({ content: readInside(launch.cwd, params) }))
  .onRequest("fs/write_text_file", ({ params }) => writeInside(launch.cwd, params))
  .onRequest(OWN_TURN.start, Object, () => {
    conversation.beginOwnTurn();
    return { accepted: true };
  })
  .onNotification(OWN_TURN.end, Object, () => conversation.endOwnTurn());
const running = new AgentProcess(app, argv, launch);
const conversation: Conversation = new Conversation(running.peer, agent, launch, {
  tell,
  stand,
  stream: (text) => terminal.stream(text),
  answered: (words) => terminal.print(`${painted(words, "┗ ", "yellow")}\n`),
  clear: () => terminal.clear(),
});

function log(entry: Entry): void {
  appendFileSync(files.log, `${JSON.stringify(entry)}\n`);
}

function note(text: string): void {
  terminal.print(painted(text, "! ", "yellow"));
}

function tell(fact: Fact): void {
  // A turn that the agent's death cut short did not end: the pane does, with the agent's last lines.
  if (fact.type === "turn_end" && !running.connected) return;
  const text = factText(fact);
  if (text) terminal.print(text);
  log({ fact });
}

function stand(standing: Standing): void {
  const summary = JSON.stringify({ ...standing, prompt: undefined });
  if (summary === lastStanding || (ready && !running.connected)) return;
  lastStanding = summary;
  terminal.stand(standing);
  log({ standing });
}

async function leave(): Promise<void> {
  leaving = true;
  await running.stop();
  process.exit(0);
}

async function main(): Promise<void> {
  followOrders(
    files.orders,
    (wish) => (wish.kind === "exit" ? leave().then(() => ({ status: "delivered" })) : carryOut(conversation, wish)),
    (ack, outcome) => log({ ack, outcome }),
  );
  terminal.print(painted(`${agent.title} in ${launch.cwd}${launch.resume ? ", resumed" : ""}`, "", "bold"));
  if (agent.caveat) note(agent.caveat);
  try {
    await conversation.open(launch.resume);
    ready = true;
  } catch (error) {
    const problem = running.connected ? `cannot start. ${explain(error, agent)}` : `${await running.ended}.`;
    if (leaving) return;
    terminal.print(painted(running.lastLines));
    // The watcher reads the reason and the screen, and then ends the pane.
    return stand({ state: "failed", reason: `${agent.title} ${problem}` });
  }
  const how = await running.ended;
  if (leaving) return;
  conversation.transcript.flush();
  terminal.stand({ state: "failed", reason: how });
  terminal.print(painted(`${running.lastLines}\n${agent.title} ${how}.`));
  process.exit(1);
}

void main();
