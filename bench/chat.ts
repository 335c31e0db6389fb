import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT } from "../test/rig/programs.ts";
import { Scene } from "../test/rig/scene.ts";
import { storeSession } from "../test/store/samples.ts";
import { Gateway } from "../test/surfaces/openclaw/rig/gateway.ts";
import { atEachStoreSize } from "./large-store.ts";
import { median, type Row, spread, timed } from "./row.ts";
import { padded, TEXT_SIZES } from "./subject.ts";

const WARM_UP = 5;
const MESSAGES = 40;
const CALLS = 200;

/** The real gateway with its Telegram channel. Each message goes to a chat of its own, so no rate limit applies. */
export default async function chatRows(): Promise<Row[]> {
  const scene = await new Scene({ programs: ["openclaw"] }).open();
  const gateway = new Gateway(scene);
  try {
    await gateway.open({ autoUpdate: false });
    const subject = storeSession(scene.store, { name: "subject" });
    const rows: Row[] = [];
    for (const size of Object.keys(TEXT_SIZES)) rows.push(await eventRow(gateway, size));
    return [...rows, ...(await atEachStoreSize(scene.store, subject, (size) => statusRows(gateway, size)))];
  } finally {
    await gateway.close();
    await scene.close();
  }
}

async function sample(count: number, measure: () => Promise<number>): Promise<number[]> {
  const samples: number[] = [];
  while (samples.length < WARM_UP + count) samples.push(await measure());
  return samples.slice(WARM_UP);
}

async function eventRow(gateway: Gateway, size: string): Promise<Row> {
  const { store } = gateway.scene;
  const samples = await sample(MESSAGES, async () => {
    const chat = gateway.chat();
    const { id } = storeSession(store, {
      name: `job${chat.id}`,
      origin: { role: "person", depth: 0, route: chat.route },
    });
    const start = performance.now();
    store.journal.append(id, { type: "assistant", text: padded("The tests pass.", size) });
    const { at } = await chat.hears("The tests pass.");
    while (store.deliveries("chat").pending().length > 0) await sleep(5);
    return at - start;
  });
  return {
    what: "event → chat API call",
    size,
    measured: spread(samples),
    goal: "median ≤ 100 ms",
    met: median(samples) <= 100,
  };
}

/** paneward's share is timed by calling the built plugin's handlers as the host does. */
async function statusRows(gateway: Gateway, size: string): Promise<Row[]> {
  const throughGateway = await sample(MESSAGES, () =>
    timed(() => gateway.chat().say("/acc status subject").hears("suspended")),
  );

  const handlers = {};
  const ignore = (): void => {};
  (await import(join(ROOT, "dist/plugin.cjs"))).register({
    rootDir: ROOT,
    registerCommand: ({ name, handler }) => Object.assign(handlers, { [name]: handler }),
    registerTool: (factory) => {
      for (const { name, execute } of factory({ senderIsOwner: true })) handlers[name] = execute;
    },
    on: ignore,
    registerService: ignore,
    registerCli: ignore,
  });
  const calls = {
    "chat command": () =>
      handlers.acc({ channel: "telegram", to: "42", senderId: "42", commandBody: "/acc status subject" }),
    "OpenClaw tool": () => handlers.agent_sessions("call", { ocaSessionId: "subject" }),
  };

  const ownEnv = process.env;
  process.env = gateway.scene.env;
  try {
    const rows: Row[] = [];
    for (const [surface, call] of Object.entries(calls)) {
      const answer = JSON.stringify(await call());
      if (!answer.includes("suspended")) throw new Error(`The ${surface} gave no status: ${answer}`);
      const samples = await sample(CALLS, () => timed(call));
      rows.push({
        what: `warm status, ${surface}: paneward's handler`,
        size,
        measured: spread(samples),
        baseline: surface === "chat command" ? `through the gateway: ${spread(throughGateway)}` : undefined,
        goal: "≤ 5 ms",
        met: median(samples) <= 5,
      });
    }
    return rows;
  } finally {
    process.env = ownEnv;
  }
}
