import { once } from "node:events";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa, type ResultPromise } from "execa";
import { ScriptedModel } from "../../../../src/rehearsal/model.ts";
import type { Note } from "../../../../src/surfaces/openclaw/outbound/note.ts";
import { plainStage } from "../../../rig/plain-stage.ts";
import { ROOT } from "../../../rig/programs.ts";
import type { Scene } from "../../../rig/scene.ts";
import { BotApi } from "./bot-api.ts";
import { Chat, OTHER_OWNER, OWNER, STRANGER } from "./chat.ts";
import { Registry } from "./registry.ts";

/** Direct chats of owners. Each test takes its own, since the host limits every chat's rate. */
const FIRST_SPARE_OWNER = 100;
const SPARE_OWNERS = Array.from({ length: 200 }, (_, index) => FIRST_SPARE_OWNER + index);
/** This owner's chat is served by an agent that runs under Code Mode. */
export const CODE_MODE_OWNER = 44;

/** The real OpenClaw gateway in a scene's home, with its Telegram channel and its agent's model on loopback. */
export class Gateway {
  readonly scene: Scene;
  readonly bot = new BotApi();
  /** The model behind OpenClaw's own agent. */
  readonly orchestrator = new ScriptedModel();
  readonly registry = new Registry();
  readonly hookToken = "made-up-hook-token";
  port = 0;
  #process?: ResultPromise;
  #chats = 0;

  constructor(scene: Scene) {
    this.scene = scene;
  }

  get url() {
    return `http://127.0.0.1:${this.port}`;
  }

  /** What was packed. */
  get packageDir() {
    return join(this.scene.home.root, "package");
  }

  get log() {
    return readFileSync(join(this.scene.home.root, "gateway.log"), "utf8");
  }

  /** Installs the plugin with `settings` as its config, and starts the gateway. */
  async open(settings: object) {
    await this.#install();
    await this.bot.open();
    const modelUrl = await this.orchestrator.serve(plainStage("openai-chat"));
    this.port = await freePort();
    const owners = [OWNER, OTHER_OWNER, CODE_MODE_OWNER, ...SPARE_OWNERS];
    const allowFrom = [...owners, STRANGER].map(String);
    const config = {
      gateway: { mode: "local", bind: "loopback", port: this.port, auth: { mode: "token", token: "made-up" } },
      hooks: { enabled: true, token: this.hookToken },
      logging: { file: join(this.scene.home.root, "openclaw.log") },
      update: { checkOnStart: false },
      telemetry: { enabled: false },
      discovery: { mdns: { mode: "off" } },
      models: {
        catalogRefresh: { enabled: false },
        providers: {
          mock: {
            api: "openai-completions",
            baseUrl: `${modelUrl}/v1`,
            apiKey: "made-up",
            models: [{ id: "m1", name: "m1" }],
          },
        },
      },
      agents: {
        defaults: {
          model: { primary: "mock/m1" },
          skipBootstrap: true,
          systemAgent: { agentId: "main" },
          heartbeat: { every: "0m" },
        },
        ownership: "explicit",
        entries: { main: {}, scripter: { tools: { codeMode: { enabled: true, timeoutMs: 60_000 } } } },
      },
      bindings: [
        { agentId: "scripter", match: { channel: "telegram", peer: { kind: "direct", id: String(CODE_MODE_OWNER) } } },
        { agentId: "main", match: { channel: "telegram" } },
      ],
      session: { dmScope: "per-channel-peer" },
      commands: { ownerAllowFrom: owners.map((id) => `telegram:${id}`) },
      channels: {
        telegram: {
          enabled: true,
          botToken: "1000:made-up",
          apiRoot: this.bot.url,
          dmPolicy: "allowlist",
          allowFrom,
          groupAllowFrom: allowFrom,
          groups: { "*": { requireMention: false } },
          streaming: { mode: "off" },
        },
      },
      plugins: {
        allow: ["telegram", "paneward"],
        slots: { memory: "none" },
        entries: { paneward: { enabled: true, config: settings } },
      },
    };
    writeFileSync(join(this.scene.home.dir, ".openclaw/openclaw.json"), JSON.stringify(config));
    await this.start();
  }

  /** Packs the build and installs the tarball, as a user would. */
  async #install() {
    await this.registry.open();
    writeFileSync(join(this.scene.home.dir, ".npmrc"), `registry=${this.registry.url}\nupdate-notifier=false\n`);
    const { root } = this.scene.home;
    // npm would run `prepare` in the folder that it packs, and so rebuild `dist` under the other tests.
    const { scripts: _, ...manifest } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
    for (const part of manifest.files.filter((part) => existsSync(join(ROOT, part)))) {
      cpSync(join(ROOT, part), join(this.packageDir, part), { recursive: true });
    }
    writeFileSync(join(this.packageDir, "package.json"), JSON.stringify(manifest));
    const { stdout } = await this.scene.exec("npm", ["pack", this.packageDir, "--pack-destination", root]);
    await this.cli("plugins", "install", `npm-pack:${join(root, stdout)}`, "--force", "--accept-capabilities");
  }

  async start() {
    const seen = this.bot.calls.length;
    const log = { file: join(this.scene.home.root, "gateway.log"), append: true };
    const env = { ...this.scene.env, OPENCLAW_NO_RESPAWN: "1" };
    const options = { cwd: this.scene.home.dir, env, extendEnv: false, stdout: log, stderr: log, reject: false };
    this.#process = execa("openclaw", ["gateway", "run"], options);
    const failure = this.#process.then(() => Promise.reject(new Error(`The gateway exited:\n${this.log}`)));
    await Promise.race([failure, this.bot.until("the gateway", () => this.bot.calls.includes("getUpdates", seen))]);
  }

  async stop(signal: NodeJS.Signals = "SIGTERM") {
    this.#process?.kill(signal);
    await this.#process;
  }

  async close() {
    await this.stop();
    this.bot.close();
    this.registry.close();
    this.orchestrator.close();
  }

  /** Runs `openclaw`, which must succeed. */
  cli(...args: string[]) {
    return this.scene.exec("openclaw", args);
  }

  /** Stands for the time that a person takes before they answer a prompt in words. */
  ponder() {
    const shown = this.scene.store.records<{ at: number }>("chat-shown");
    for (const [id, last] of shown.entries()) shown.set(id, { ...last, at: last.at - 60_000 }, id);
  }

  /** With no id, an owner's direct chat that no test has used. */
  chat(id = FIRST_SPARE_OWNER + this.#chats++, threadId?: number) {
    // The stand-in has a message before the gateway knows that it went out, and an answer that early is refused.
    const sending = () =>
      this.scene.store
        .deliveries<Note>("chat")
        .pending()
        .some(({ payload }) => payload.promptId && payload.route.to.includes(`:${id}`));
    return new Chat(this.bot, id, threadId, async () => {
      while (sending()) await sleep(20);
    });
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as { port: number };
  await once(server.close(), "close");
  return port;
}
